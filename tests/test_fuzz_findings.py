"""Inputs that once crashed, hung or swelled the audit, the notebook reader or the wire."""

import numpy as np
import pytest
from classroom import SUM, Graded, cavity_that, needs_linux, notebook

from benchmarks.capped import capped
from checker.audit import audit_markdown
from checker.audit.files import read
from checker.judging.wording import shown
from checker.running.notebooks import Cell, Notebook, Unreadable, read_notebook
from checker.runtime.plain import TooLarge, plain
from checker.runtime.statements import split
from checker.runtime.wire import Allowance, Garbled, decode, encode

pytestmark = needs_linux

TEXTS = {
    "a long macro, used often": "$\\def\\a{" + "x" * 15_000 + "}$ $" + "\\a" * 900 + "=1$",
    "nested calls": "$\\def\\a#1{#1}$ $x=1$" + (" $" + "\\a{" * 900 + "x" * 15_000 + "$") * 9,
    "powers of powers": "$$\\mathbf{B}" + "(" * 17 + "\\mathbf{A}" + "^2)^2" * 17 + "=1$$",
    "a bare quote": '$x" = 1$',
    "one word, often": "$x=1$" + " independent" * 15_000,
    "an open reference": "~~~\n~~~\n$x=1$\n\n[a]: b '" + "a\n" * 250_000,
    "a long list in a long chain": "$" + "a," * 3000 + "a" + ">b" * 3000 + "$ $x=1$",
    "a long list in prose": "$x>0$, " * 8000 + "$x=1$",
    "many facts and sections": "".join(f"$x_{{{i}}}>0$. " for i in range(1500))
    + "\n# a\n$x$" * 3000
    + " $x=1$",
}


@pytest.mark.parametrize("name", TEXTS)
def test_reading_a_text_stays_within_the_audits_allowance(name):
    steps = capped(lambda: audit_markdown([("a", TEXTS[name])], 1))
    assert [step.line for step in steps] == [TEXTS[name].count("\n", 0, TEXTS[name].index("=")) + 1]


def test_an_include_that_no_file_can_be_called_is_a_warning(tmp_path):
    (tmp_path / "a.tex").write_text("\\input{" + "字" * 150 + "}", encoding="utf-8")
    assert "was not found" in read(tmp_path / "a.tex").warnings[0]


@pytest.mark.parametrize("coding", ["rot13", "hex", "punycode"])
def test_a_script_in_no_encoding_of_text_is_unreadable(tmp_path, coding):
    (tmp_path / "a.py").write_text(f"# coding: {coding}\n-" + "a" * 10**6)
    with pytest.raises(Unreadable, match="not UTF-8"):
        capped(lambda: read_notebook(tmp_path / "a.py"))


def test_one_import_line_cannot_fill_the_memory():
    names = ",".join(f"b{n}" for n in range(50_000))
    code = [Cell("", f"import numpy\nfrom {'a' * 10**6} import {names}")]
    assert capped(Notebook("a.py", code, []).imported_modules) == {"numpy"}


def test_a_definition_after_much_pasted_data_is_found_quickly():
    last = capped(lambda: split("(\n" * 20_000 + "def f(): pass", str)[-1])
    assert (last.binds, last.error) == (("f",), "")


def test_an_answer_with_many_axes_is_shown_quickly():
    array = np.ones((2,) * 19)
    both = [array, array.tolist()]
    assert capped(lambda: shown(both), seconds=1).startswith("[an array of")


def test_half_a_character_costs_no_function_and_reaches_the_page(tmp_path):
    text = {"cell_type": "markdown", "source": "$1 = 2$ \0 $\\text{\ud800} = 1$"}
    cells = [cavity_that("# \ud83d"), "raise ValueError('\udc80\\0')", text, SUM]
    graded = Graded(tmp_path, {"s.ipynb": notebook(*cells)})
    assert graded.students["s"]["total"] == 5
    assert "ValueError: \ufffd\\x00" in graded.page("s")


def test_an_empty_array_counts_by_its_rows():
    rows = np.zeros((10**6, 0))
    with pytest.raises(TooLarge):
        plain([rows, rows])
    allowance = Allowance(1_500_000)
    assert decode(encode(rows), allowance).shape == rows.shape
    with pytest.raises(Garbled):
        decode(encode(rows), allowance)


@pytest.mark.parametrize(
    "data",
    [
        ["fraction", ["fraction", 1, 10**4000], 10**4000],
        ["array", "f", "AAAAAAAA8D8=", -1],
        ["list", *[["array", "f", "", 10**6, 0]] * 100],
    ],
    ids=lambda data: data[0],
)
def test_the_wire_cannot_build_more_than_its_limits(data):
    with pytest.raises(Garbled):
        decode(data)
