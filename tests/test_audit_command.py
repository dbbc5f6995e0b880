"""`checker audit` on files."""

import json
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

WRONG = "$$(a+b)^2 = a^2 + ab + b^2$$"


def run(folder: Path, *arguments: str) -> subprocess.CompletedProcess[str]:
    command = [sys.executable, "-m", "checker", "audit", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


def places(folder: Path, file: str) -> list[tuple[str, int, str]]:
    steps = json.loads(run(folder, file, "--json").stdout)["steps"]
    return [(step["file"], step["line"], step["verdict"]) for step in steps]


def test_latex_with_macros_includes_and_physics(tmp_path: Path) -> None:
    main = "\\newcommand{\\half}{\\frac12}\n\\input{one}\n\\include{lost}\n\\input{main}\n"
    (tmp_path / "main.tex").write_text(main)
    (tmp_path / "one.tex").write_text("% $1 = 2$\n\\[ \\dv{x} \\half x^2\n= x \\]\n")
    assert places(tmp_path, "main.tex") == [("one.tex", 3, "holds")]
    result = run(tmp_path, "main.tex")
    assert result.returncode == 0
    assert "main.tex:3: the include lost was not found" in result.stderr
    assert "Could not be checked: 0" in result.stdout


def test_a_notebook_is_reported_by_the_lines_of_its_file(tmp_path: Path) -> None:
    cells = [
        nbformat.v4.new_code_cell("'$1 = 2$'"),
        nbformat.v4.new_markdown_cell(f"So\n\n{WRONG}"),
    ]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), tmp_path / "work.ipynb")
    ((_, line, verdict),) = places(tmp_path, "work.ipynb")
    assert verdict == "wrong"
    assert WRONG in (tmp_path / "work.ipynb").read_text().split("\n")[line - 1]


def test_declarations_beside_the_text_apply_under_their_heading(tmp_path: Path) -> None:
    claim = "$$\\bm{A}^T \\bm{x} = \\bm{A} \\bm{x}$$\n"
    (tmp_path / "notes.md").write_text(f"# One\n{claim}# Two\n{claim}")
    (tmp_path / "notes.audit").write_text("[Two]\n$\\bm{A}$ is symmetric\n")
    assert [verdict for *_, verdict in places(tmp_path, "notes.md")] == ["unchecked", "holds"]


def test_annotations_and_the_page(tmp_path: Path) -> None:
    markup = "<script>1</script> $\\text{<img src=x>} \\href{javascript:1}{y}$"
    (tmp_path / "a,b.md").write_text(f"{markup}\n\n{WRONG}\n")
    result = run(tmp_path, "a,b.md", "--github", "--html", "page.html")
    assert result.returncode == 1
    assert "\n::error file=a%2Cb.md,line=3,title=Wrong step::The sides differ.%0A" in result.stdout
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert "<msup>" in page
    assert "a factor 2 is missing on ab" in page
    assert not any(text in page for text in ("<script", "<img", 'href="javascript'))


@pytest.mark.parametrize("name", ["absent.md", "broken.ipynb", "paper.pdf"])
def test_an_unusable_file_is_named(tmp_path: Path, name: str) -> None:
    (tmp_path / "broken.ipynb").write_text("[]")
    result = run(tmp_path, name)
    assert result.returncode == 2
    assert name in result.stderr
