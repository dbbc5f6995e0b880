"""Plain data crosses the wire unchanged, and nothing else crosses it."""

import json
from fractions import Fraction

import numpy as np
import pytest
import sympy as sp
from classroom import Graded, needs_linux, write_files
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from checker.runtime.functions import Formula
from checker.runtime.plain import TooLarge, plain
from checker.runtime.wire import Garbled, decode, decode_inputs, encode

atoms = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text()
keys = atoms | st.tuples(atoms, atoms) | st.frozensets(atoms, max_size=3)
tables = arrays(
    st.sampled_from([bool, np.int64, float, complex]), array_shapes(min_dims=0, min_side=0)
)
values = st.recursive(
    keys | st.fractions() | st.complex_numbers(allow_nan=False) | tables,
    lambda inner: st.lists(inner) | st.lists(inner).map(tuple) | st.dictionaries(keys, inner),
    max_leaves=8,
)
TAGS = "float int fraction complex array list tuple set dict opaque sampled tree formula f b"
tagged = st.recursive(
    atoms | st.sampled_from(TAGS.split()),
    lambda inner: st.builds(
        lambda tag, rest: [tag, *rest], st.sampled_from(TAGS.split()), st.lists(inner)
    ),
)


def sent(value):
    return json.loads(json.dumps(encode(value), allow_nan=False))


@given(values)
def test_plain_data_arrives_as_it_was_sent(value):
    simple = plain(value)
    arrived = decode(sent(simple))
    assert type(arrived) is type(simple)
    np.testing.assert_equal(arrived, simple)


@given(tagged)
def test_anything_else_is_plain_or_refused(data):
    try:
        value = decode(data)
    except Garbled:
        return
    assert not callable(value)
    assert sent(value) == sent(decode(sent(value))) or "set" in str(data)


@pytest.mark.parametrize(
    "data",
    [
        ["formula", "lambda: 0"],
        ["proxy", 0],
        ["array", "O", "", 0],
        ["array", "f", "", 10**12, 0],
        ["int", "f" * 10**5],
        ["set", *(["int", hex(n * (2**61 - 1))] for n in range(5_000))],
        json.loads('["list",' * 200 + "0" + "]" * 200),
    ],
    ids=lambda data: data[0],
)
def test_code_and_bombs_are_refused(data):
    with pytest.raises(Garbled):
        decode(data)


def test_an_endless_answer_is_cut_off():
    with pytest.raises(TooLarge):
        plain(iter(int, 1))


def test_expressions_travel_as_trees_and_are_never_evaluated():
    x = sp.Symbol("x")
    assert decode(sent(plain(sp.exp(x) / 3 + x**2))).to_sympy().doit() == sp.exp(x) / 3 + x**2
    assert plain(sp.Rational(1, 3)) == Fraction(1, 3)
    assert decode(["tree", "Pow", 9, ["tree", "Pow", 9, 10**18]]).to_sympy().is_Pow
    for harmful in (["tree", "sympify", "1"], ["tree", "exp", "__import__('os')"]):
        with pytest.raises(ValueError, match=r"operations|SympifyError"):
            decode(harmful).to_sympy()


def test_inputs_may_be_generators_and_formulas():
    rng = np.random.default_rng(5)
    copy, function = decode_inputs(sent([rng, Formula("lambda x: 2 * np.sum(x)")]), proxy=None)
    assert copy.random() == rng.random()
    assert function([1, 2]) == 6


ORACLE_EXERCISE = '''"""The slope of a hidden line."""
from typing import Annotated, Callable
from checker.model import Oracle, data, part

def hidden_line(draw):
    slope = draw.rng.normal()
    return Oracle(lambda x: slope * x + 1, "a line", calls=2)

@part
def slope_of(line: Annotated[Callable, data("function", hidden_line)]) -> float:
    """Return the slope of line."""
'''
ORACLE_SOLUTION = """from exercises.line import slope_of
slope_of.solution(lambda line: line(1) - line(0))
"""


@needs_linux
def test_an_oracle_is_answered_from_outside_within_its_limit(tmp_path):
    write_files(
        tmp_path, {"exercises/line.py": ORACLE_EXERCISE, "reference/line.py": ORACLE_SOLUTION}
    )
    frugal = "def slope_of(line):\n    return (line(x=2) - line(0)) / 2"
    files = {"a.py": frugal, "b.py": frugal, "greedy.py": frugal + " + 0 * line(1)"}
    graded = Graded(tmp_path, files, config="exercises: {line: 1}")
    assert graded.statuses("a") == graded.statuses("b") == ["pass"]
    assert "more often than allowed" in graded.messages("greedy")
