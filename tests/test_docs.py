"""Runs each `checker` command that the docs show, page by page, beside the files that they name."""

import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from classroom import CAVITY, needs_linux, notebook, run, write_files

from checker.grading.config.assignment import read_assignment

pytestmark = needs_linux

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FILES = {
    "grading.yml": "title: Homework 3\nexercises: {prml-10.38: {cavity: 20}}",
    "submissions/studenta_11_91_hw.ipynb": notebook(CAVITY),
    "notebooks/sample_class/a.ipynb": notebook(CAVITY),
    "export.csv": 'Student,ID,Section,Homework 3 (5)\n"Student, A",11,S,\n',
    "notes.md": "$$(a + b)^2 = a^2 + 2 a b + b^2$$",
    "notes.tex": r"\[(a + b)^2 = a^2 + 2 a b + b^2\]",
    "data/points.csv": "1,2",
}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def commands(page):
    lines = (shlex.split(line, True) for block in blocks(page, "sh") for line in block.splitlines())
    return [words for words in lines if words[0] in ("checker", "cd")]


def furnish(folder):
    write_files(
        folder, {name: text for name, text in FILES.items() if not (folder / name).exists()}
    )
    shutil.make_archive(folder / "submissions", "zip", folder / "submissions")


def open_review(arguments, folder):
    if not (folder / "graded").exists():
        run("grade", "submissions", cwd=folder)
    command = [sys.executable, "-m", "checker", *arguments, "--no-browser", "--json", "--port=0"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        said = ""
        while (line := server.stdout.readline()) and not (said := said + line).endswith("}\n"):
            pass
        server.terminate()
    assert json.loads(said)["url"].startswith("http://127.0.0.1:")


@pytest.mark.parametrize("page", [*filter(commands, PAGES)], ids=lambda page: page.name)
def test_the_commands_on_a_page_work(tmp_path, page):
    furnish(folder := tmp_path)
    for program, *arguments in commands(page):
        if program == "cd":
            furnish(folder := folder / arguments[0])
        elif arguments[0] == "review":
            open_review(arguments, folder)
        else:
            result = run(*arguments, cwd=folder)
            # A starter notebook has nothing right in it yet.
            assert result.returncode == (arguments[0] == "check"), (arguments, result.stderr)


def test_the_instructors_example_is_read(tmp_path):
    [example] = blocks(ROOT / "docs/instructors.md", "yaml")
    write_files(tmp_path, FILES | {"grading.yml": example})
    assert read_assignment(tmp_path / "grading.yml").scheme.points == 22


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(
        r"^```.*?^```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.M | re.S
    )
    targets = re.findall(r'(?:\]\(|src=")(?!https?:)([^)#"]+)', prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
