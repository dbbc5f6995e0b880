"""The pack of an own course agrees with grading, and nothing in it earns marks."""

import re
import shutil
from dataclasses import dataclass

import numpy as np
import pytest
from bundled import LIBRARY
from classroom import Graded, needs_linux, write_files
from hypothesis import given, settings
from hypothesis import strategies as st

from checker.errors import UsageError
from checker.grading.config.assignment import read_assignment
from checker.grading.seed import read_seed, write_seed
from checker.handout import workings
from checker.handout.excerpts import Excerpt
from checker.handout.release import release
from checker.judging.attempts import run_here
from checker.judging.judge import Judge
from checker.model.course import BUNDLED, Library
from checker.model.nearby import assignments_near, courses_near
from checker.model.packs import read_pack
from checker.runtime.calls import WHOLE_ANSWER
from checker.runtime.plain import Sampled

# Arrays, graphs, sets, unions, functions in and out, samplers, witnesses, an Oracle, no input.
COPIED = [
    *("mml-6.10", "mml-6.13", "hw-em", "prml-6.7", "prml-6.11", "prml-6.24", "prml-8.2"),
    *("prml-8.4", "prml-8.9", "prml-8.12", "prml-8.16", "prml-8.26", "prml-8.27", "prml-10.38"),
]
UNCHECKED = {
    "own_factorisation_graph": "no inputs",
    "own_count_graphs": "few possible inputs",
    "own_pair_joint": "Oracle",
    "own_all_graphs": "graphs_from_matrices",
    "own_blanket_blocker": "works out an answer",
    "own_condition_on_last": "helps to compute",
    "own_order_or_cycle": "helps to compute",
}


@dataclass
class Released:
    folder: object
    handout: object
    graded: dict
    packed: dict


def released(folder, config):
    write_files(folder, {"grading.yml": config})
    write_seed(folder / "grading.seed", 1)
    assignment = read_assignment(folder / "grading.yml")
    handout = release(assignment, folder / "handout")

    def judges(library, seed):
        owners = {name: library.by_part[name] for name in assignment.part_names}
        return {name: Judge(e, e.solved_part(name), seed) for name, e in owners.items()}

    graded = judges(assignment.library, read_seed(folder / "grading.seed"))
    return Released(folder, handout, graded, judges(Library(courses_near(folder / "handout")), 2))


def copied_course(folder, ids):
    names = "|".join(name for exercise in LIBRARY.select(ids) for name in exercise.part_names)
    renamed = re.compile(rf"(?<![\w.\"])({names})\b")
    for side in ("exercises", "reference"):
        files = (BUNDLED / side).rglob("*.py")
        texts = {file.relative_to(BUNDLED): file.read_text(encoding="utf-8") for file in files}
        write_files(folder, {name: renamed.sub(r"own_\1", text) for name, text in texts.items()})
    return released(folder, "exercises:\n" + "".join(f"  {each}: 1\n" for each in ids))


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return copied_course(tmp_path_factory.mktemp("own").resolve(), COPIED)


def checked(course):
    return {name: judge for name, judge in course.packed.items() if not judge.part.unchecked}


def test_only_what_would_leak_is_left_unchecked(course):
    assert course.handout.unchecked.keys() == UNCHECKED.keys()
    for name, cause in UNCHECKED.items():
        assert cause in course.handout.unchecked[name]
        verdict = course.packed[name].judge_function(course.graded[name].part.solve)
        assert (verdict.status, course.packed[name].cases) == ("manual", [])
        assert "no self-check" in verdict.message


def test_self_check_agrees_with_grading(course):
    for name, packed in checked(course).items():
        part = course.graded[name].part
        for answer in (part.solve, *(slip.function for slip in part.slips)):
            verdicts = [judge.judge_function(answer) for judge in (packed, course.graded[name])]
            assert [verdict.passed for verdict in verdicts] == [answer is part.solve] * 2, name


def test_no_function_of_the_pack_passes_any_part(course):
    namespaces = [v.function.__globals__ for j in course.packed.values() for v in j.part.verifiers]
    functions = {
        value
        for namespace in namespaces
        for value in namespace.values()
        if getattr(value, "__globals__", None) is namespace
    }
    assert len(functions) > 10
    for judge in course.graded.values():
        case, expected = judge.marked[-1]
        for function in functions:
            if judge.attempt(run_here(function, case), case, expected).is_right:
                assert not judge.judge_function(function).passed, (function, judge.part.name)


def table_answers(packed, cases):
    def key(case):
        return repr((case.inputs, case.probes))

    def as_returned(expected):
        outputs = [
            Sampled(tuple(value)) if output.position in packed.cases[0].probes else value
            for output, value in zip(packed.part.outputs, expected.values(), strict=True)
        ]
        return outputs[0] if packed.part.outputs[0].position == WHOLE_ANSWER else outputs

    table = {key(case): as_returned(expected) for case, expected in packed.part.stored}
    return [table.get(key(case), table[key(packed.cases[0])]) for case in cases]


def test_a_table_of_the_stored_values_passes_self_check_alone(course):
    tabulated = {name: judge for name, judge in checked(course).items() if judge.expected[0]}
    assert len(tabulated) > 10
    for name, packed in tabulated.items():
        graded = course.graded[name]
        assert packed.judge(table_answers(packed, packed.cases)).passed, name
        assert not graded.judge(table_answers(packed, graded.cases)).passed, name


def test_the_pack_names_no_solution_verifier_or_scenario(course):
    text = (course.folder / "handout" / "assignment.checker-pack").read_text(encoding="utf-8")
    assert "own_gaussian_product" in text
    for word in ("by_quadrature", "nodes_that_move", "distant_pair", "random_dag", "def derive"):
        assert word not in text
    assert assignments_near(course.folder / "handout") == [[*course.graded]]


@pytest.mark.parametrize("name", ["all_graphs", "condition_on_last", "chain_messages"])
def test_a_property_test_is_seen_to_compute_the_answer_whoever_else_uses_its_helpers(name):
    judge = Judge(exercise := LIBRARY.by_part[name], exercise.solved_part(name), 0)
    source = Excerpt().add(judge.part.verifiers[0].function, "test")
    assert workings.giveaway(judge, source, ["test"])


SMALL = '''"""Small."""
from typing import Annotated, NamedTuple
import numpy as np
from checker.model import Dim, Matrix, covariances, integers, part, reals
from checker.numeric import expect, expect_close
A = Annotated[np.ndarray, covariances(Dim("D"))]
X, N = Annotated[float, reals()], Annotated[int, integers(1, 3)]
class Pair(NamedTuple):
    twice: float
    square: float
'''
ROOT = '@part\ndef own_f(a: A) -> Matrix:\n    """R."""\n@own_f.verifier\ndef test(answer, a):\n'
PAIR = (
    '@part\ndef own_f(x: X, n: N) -> Pair:\n    """Both."""\n'
    "@own_f.verifier\ndef test(x, n):\n    return x + x, n * n\n"
)
CHOLESKY, BOTH = "(a):\n    return np.linalg.cholesky(a)", "(x, n):\n    return 2 * x, n**2"
IS_ROOT = '    expect_close("RRᵀ", answer @ answer.T, a)\n'
# The exercise, its solution, its points, and why it has no self-check.
SMALL_COURSES = {
    "a plain test": (ROOT + IS_ROOT, CHOLESKY, "1", ""),
    "a harmless helper": (
        f"{ROOT}    expect_close('RRᵀ', outer(answer), a)\ndef outer(r):\n    return r @ r.T\n",
        *(CHOLESKY, "1", ""),
    ),
    "the answer in a scenario": (
        "def problem(draw):\n    a = draw(covariances(3))\n"
        "    return {'a': a, 'sizes': abs(np.linalg.cholesky(a))}\n"
        "A = Annotated[np.ndarray, covariances(3).taken_from(problem, 'a')]\n"
        f"{ROOT.replace('answer, a', 'answer, sizes')}    expect_close('R', abs(answer), sizes)\n",
        *(CHOLESKY, "1", ""),
    ),
    "the answer in the test": (
        f"{ROOT}    expect_close('|R|', abs(answer), abs(np.linalg.cholesky(a)))\n",
        *(CHOLESKY, "1", "works out an answer"),
    ),
    "another answer, after a rejection": (
        f"{ROOT}{IS_ROOT}    w, v = np.linalg.eigh(a)\n    root = v * np.sqrt(w)\n"
        "    expect_close('RRᵀ', answer @ answer.T, root @ root.T)\n",
        *(CHOLESKY, "1", "works out an answer"),
    ),
    "the answer in a cached helper that is never called": (
        f"{ROOT}{IS_ROOT}    if not len(a):\n        root(a)\n"
        "import functools\n@functools.cache\ndef root(a):\n    return np.linalg.cholesky(a)\n",
        *(CHOLESKY, "1", "is an answer to own_f"),
    ),
    "the answer behind a partial": (
        f"{ROOT}{IS_ROOT}    if not len(a):\n        bound(a)\n"
        "def root(a):\n    return np.linalg.cholesky(a)\n"
        "import functools\nbound = functools.partial(root)\n",
        *(CHOLESKY, "1", "is an answer to own_f"),
    ),
    "the answer to another part": (
        f"{ROOT}{IS_ROOT}    expect_close('|R|²', np.linalg.det(answer)**2, np.linalg.det(a))\n"
        '@part\ndef own_g(a: A) -> float:\n    """|a|."""\n'
        "@own_g.verifier\ndef other(a):\n    return np.linalg.eigvalsh(a).prod()\n",
        f"{CHOLESKY}\n@own_g.solution\ndef det(a):\n    return np.linalg.det(a)",
        *("1", "in `np.linalg.det(a)`"),
    ),
    "a sampler of one fixed law": (
        "from checker.model import data, generators\n"
        "from checker.numeric import Target, quadrature\n"
        "def law(draw):\n"
        "    normal = quadrature(lambda x: -(x * x).sum(axis=-1) / 2, near=0, within=9)\n"
        "    return {'n': 2000, 'target': Target(normal)}\n"
        "@part\ndef own_f(n: Annotated[int, data('n').taken_from(law, 'n')],\n"
        '    rng: Annotated[object, generators()]) -> np.ndarray:\n    """Draws."""\n'
        "@own_f.verifier\ndef test(answer, n, target):\n    return target.judge(answer, n)\n",
        *("(n, rng):\n    return rng.normal(size=n)", "1", "the stored scenarios"),
    ),
    "one output of few values": (PAIR, BOTH, "1", ""),
    "and with points of its own": (PAIR, BOTH, "{own_f: {twice: 1, square: 1}}", "square right"),
    "a constant": (
        '@part\ndef own_f(x: X) -> float:\n    """0."""\n'
        "@own_f.verifier\ndef test(x):\n    return x - x\n",
        *("(x):\n    return 0.0", "1", "table of the stored values"),
    ),
}


def small_course(folder, exercise, solution, worth="1"):
    reference = "import numpy as np\nfrom exercises.small import *\n@own_f.solution\ndef solve"
    files = {"exercises/small.py": SMALL + exercise, "reference/small.py": reference + solution}
    write_files(folder, files)
    return released(folder, f"exercises:\n  small: {worth}\n")


@pytest.mark.parametrize("kind", SMALL_COURSES)
def test_what_counts_as_a_leak(tmp_path, kind):
    *definition, cause = SMALL_COURSES[kind]
    small = small_course(tmp_path, *definition)
    reason = small.handout.unchecked.get("own_f", "")
    assert cause in reason if cause else not reason
    assert "cholesky" not in (tmp_path / "handout" / "assignment.checker-pack").read_text("utf-8")


def test_a_pinned_case_does_not_answer_a_part_without_inputs(tmp_path):
    exercise = (
        '@part\ndef own_f(x: X) -> float:\n    """exp."""\nown_f.case("the book\'s", x=0.1234)\n'
        "@own_f.verifier\ndef test(x):\n    return np.e**x\n"
        '@part\ndef own_g() -> float:\n    """At the book\'s x."""\n'
        "@own_g.verifier\ndef other():\n    return np.e**0.1234\n"
    )
    solution = "(x):\n    return np.exp(x)\n@own_g.solution\ndef at():\n    return solve(0.1234)"
    small = small_course(tmp_path, exercise, solution)
    values = [expected["the result"] for expected in small.packed["own_f"].expected]
    assert len(values) == 24
    assert not np.isclose(values, np.exp(0.1234), rtol=1e-6).any()


LOOKUP = """
import base64, json
import numpy as np

def decode(data):
    if not isinstance(data, list):
        return data
    tag, *items = map(decode, data)
    if tag == "array":
        return np.frombuffer(base64.b64decode(items[1])).reshape(items[2:]).tolist()
    return dict(items) if tag == "dict" else items

pack = json.load(open("assignment.checker-pack"))
stored = pack["exercises"][0]["parts"][0]["cases"]
table = {repr([*decode(c["case"])["inputs"].values()]): decode(c["expected"]) for c in stored}
assert len(table) > 20

def own_f(*inputs):
    return table.get(repr([*inputs]), {"twice": 0, "square": 1})
"""


@needs_linux
def test_a_student_who_hands_in_the_pack_and_reads_it_earns_nothing(tmp_path):
    small = small_course(tmp_path, PAIR, BOTH)
    shutil.copytree(tmp_path / "handout", tmp_path / "class" / "ada")
    graded = Graded(tmp_path, {"ada/table.py": LOOKUP}, config="exercises:\n  small: 1\n")
    assert graded.statuses("ada") == ["wrong"]
    namespace = {"open": lambda name: (tmp_path / "handout" / name).open()}
    exec(LOOKUP, namespace)
    assert small.packed["own_f"].judge_function(namespace["own_f"]).passed


def test_two_handouts_in_one_folder_both_count(tmp_path):
    small_course(tmp_path / "first", PAIR, BOTH)
    other = (PAIR.replace("own_f", "own_g") + PAIR, f"{BOTH}\nown_g.solution(solve)", "{own_g: 1}")
    small_course(tmp_path / "second", *other)
    for name in ("first", "second"):
        pack = tmp_path / name / "handout" / "assignment.checker-pack"
        shutil.copy(pack, tmp_path / f"{name}.checker-pack")
    assert set(Library(courses_near(tmp_path)).exercise("small").part_names) == {"own_f", "own_g"}


@settings(max_examples=40)
@given(st.data())
def test_a_pack_that_is_cut_short_is_refused(course, data):
    whole = (course.folder / "handout" / "assignment.checker-pack").read_bytes()
    damaged = course.folder / "damaged"
    damaged.write_bytes(whole[: data.draw(st.integers(0, len(whole) - 1))] + data.draw(st.binary()))
    with pytest.raises(UsageError, match="Download it again"):
        read_pack(damaged)
