"""Students' written mathematics is audited as advice, which moves no marks."""

import json
import re
from pathlib import Path

import nbformat
from classroom import CAVITY, SUM, Graded, needs_linux, notebook, run, write_files
from nbclient import NotebookClient

from checker.running.advice import advise

WORKING = "Let $a$ and $b$ be real.\n\n$$(a+b)^2 = (a+b)(a+b) \\\\\n= a^2 + b^2$$"
HOMEWORK = notebook(
    "from checker import Proof, check\nProof().start(1)",
    {"cell_type": "markdown", "source": WORKING},
    "%%audit\n1 = 2",
    CAVITY,
    SUM,
)


def test_check_points_at_the_wrong_line_and_still_passes(tmp_path):
    write_files(tmp_path, {"hw.ipynb": HOMEWORK})
    result = run("check", tmp_path / "hw.ipynb")
    assert result.returncode == 0
    assert "✗ cell 2, line 4" in result.stdout
    assert "Note:" not in result.stdout
    steps = json.loads(run("check", tmp_path / "hw.ipynb", "--json").stdout)["steps"]
    assert [step["verdict"] for step in steps] == ["holds", "wrong"]


@needs_linux
def test_the_feedback_page_has_the_advice(tmp_path):
    hostile = {"cell_type": "markdown", "source": r"$9^{9^{9^9}} = 1$ $1 = 2 \text{<script>}$"}
    graded = Graded(tmp_path, {"s.ipynb": HOMEWORK, "t.ipynb": notebook(hostile, CAVITY, SUM)})
    assert graded.students["s"]["total"] == graded.students["t"]["total"] == 5
    assert "1 hold, 1 wrong" in graded.page("s")
    assert "cell 2, line 4" in graded.page("s")
    assert "<script" not in graded.page("t")


def test_a_huge_text_is_not_audited_but_a_pasted_image_is_no_text():
    image = f"![plot](data:image/png;base64,{'A' * 300_000})\n\n"
    assert len(advise([("cell 1", image + WORKING)]).wrong) == 1
    assert "not audited" in advise([("cell 1", WORKING * 10_000)]).summary


def test_the_students_page_works_in_a_notebook():
    page = (Path(__file__).parents[1] / "docs/students.md").read_text(encoding="utf-8")
    magic, proof = re.findall(r"```(?:text|python)\n(.*?)```", page, re.S)
    sources = [
        "from checker import check",
        magic,
        "%%audit\n" + WORKING,
        "%%audit\n1 + 1 = 3",
        proof,
    ]
    book = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, sources)])
    NotebookClient(book, timeout=120).execute()
    documented, wrong, bare, proved = (cell.outputs[0].data for cell in book.cells[1:])
    assert "2 hold, 0 wrong" in documented["text/plain"]
    assert "a^2 + b^2" in wrong["text/html"]
    assert "1 wrong" in bare["text/plain"]
    assert "PROVED" in proved["text/plain"]
