"""The commands, as a user meets them."""

import csv
import json
import re
import shutil
import stat
import subprocess
import sys
import tomllib

import nbformat
import pytest
from classroom import (
    CAVITY,
    CONFIG,
    SUM,
    WAYS,
    WRONG_CAVITY,
    Graded,
    needs_linux,
    notebook,
    run,
    write_files,
)
from nbclient import NotebookClient

from checker import check
from checker.model.course import BUNDLED

SAMPLE_MARKS = {
    "crashing": 25,
    "looping": 27,
    "right_from_colab": 30,
    "right_scipy": 30,
    "right_sympy": 30,
    "right_textbook": 30,
    "right_with_helper": 30,
    "slip_commuting": 22,
    "slip_misprints": 24,
    "slip_one_dimension": 18,
    "truncated_upload": 0,
    "unfinished": 8,
}


def test_the_demo_grades_the_sample_class_alike_both_ways(tmp_path):
    documents = [
        json.loads(run("demo", "--json", *way, cwd=tmp_path).stdout) for way in WAYS.values()
    ]
    forked, in_kernels = (document["students"] for document in documents)
    assert {entry["student"]: entry["total"] for entry in forked} == SAMPLE_MARKS
    assert forked == in_kernels
    slips = [p["slip"] for entry in forked for p in entry["parts"] if p["status"] == "wrong"]
    assert len(slips) == 7
    assert all(slips)

    out = tmp_path / "demo-graded"
    with (out / "grades.csv").open(encoding="utf-8", newline="") as sheet:
        assert {
            row["student"]: float(row["total"]) for row in csv.DictReader(sheet)
        } == SAMPLE_MARKS
    assert sorted(page.stem for page in (out / "feedback").iterdir()) == [*SAMPLE_MARKS]
    page = (out / "feedback/slip_commuting.html").read_text(encoding="utf-8")
    assert all(words in page for words in ("22 / 30", "commute", "Input", "Returned", "Expected"))


@needs_linux
def test_a_class_keeps_its_secret_seed(tmp_path):
    files = {"s.py": WRONG_CAVITY}
    first, again, other = (Graded(tmp_path / name, files) for name in ("a", "a", "b"))
    assert first.messages("s") == again.messages("s") != other.messages("s")
    assert stat.S_IMODE((first.out / "seed.txt").stat().st_mode) == 0o600
    assert (first.out / "seed.txt").read_text().strip() not in json.dumps(first.results)
    assert "Graded 1/1" in first.process.stderr


@needs_linux
@pytest.mark.parametrize("source", ["class/a.ipynb", "class.zip", "."])
def test_grade_takes_one_file_a_zip_or_the_current_folder(tmp_path, source):
    write_files(
        tmp_path, {"class/a.ipynb": notebook(CAVITY), "class/b.py": SUM, "grading.yml": CONFIG}
    )
    shutil.make_archive(tmp_path / "class", "zip", tmp_path, "class")
    cwd = tmp_path / "class" if source == "." else tmp_path
    for _ in range(2):  # The second run meets the first one's output.
        result = run("grade", source, "--config", tmp_path / "grading.yml", "--json", cwd=cwd)
    totals = {entry["student"]: entry["total"] for entry in json.loads(result.stdout)["students"]}
    assert totals == ({"a": 3} if source.endswith("ipynb") else {"a": 3, "b": 2})


def test_list_and_show():
    listed = {entry["id"]: entry for entry in json.loads(run("list", "--json").stdout)["exercises"]}
    assert listed["prml-10.38"]["parts"] == ["cavity", "clutter_normalizer"]
    assert list(listed).index("prml-6.7") < list(listed).index("prml-10.36")
    assert "Sums and products of kernels" in run("list").stdout
    statement, worked = (run("show", "MML-6.10", *flag).stdout for flag in ([], ["--solution"]))
    assert "def gaussian_product(" in statement
    assert "Woodbury" not in statement
    assert all(words in worked for words in ("Woodbury", "def log_gaussian", "def product"))


def test_showing_an_exercise_imports_nothing_heavy():
    script = (
        "import sys; from checker.model.course import Library\n"
        "[exercise.parts for exercise in Library().exercises]\n"
        "heavy = ('sympy', 'scipy.stats', 'scipy.optimize', 'IPython')\n"
        "print([name for name in heavy if name in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"


def test_a_starter_notebook_runs_and_is_judged_as_it_is_filled_in(tmp_path):
    path = tmp_path / "hw.ipynb"
    assert run("new", "prml-10.38", "prml-6.7", "-o", path).returncode == 0
    starter = nbformat.read(path, 4)
    nbformat.validate(starter)
    stubs = [cell for cell in starter.cells if cell.source.startswith("@check")]
    stubs[0].source, stubs[2].source = "@check\n" + WRONG_CAVITY, SUM + "check(sum_features)"
    nbformat.write(starter, path)

    NotebookClient(starter, timeout=120).execute()
    shown = [[output.data for output in cell.outputs] for cell in stubs]
    assert [len(outputs) for outputs in shown] == [1, 1, 1, 1]
    assert "Adding the precisions" in shown[0][0]["text/html"]
    assert "Not attempted" in shown[1][0]["text/plain"]
    assert "✓" in shown[2][0]["text/plain"]

    result = run("check", path, "--json")
    statuses = {part["part"]: part["status"] for part in json.loads(result.stdout)["parts"]}
    assert result.returncode == 1
    assert statuses == {
        "sum_features": "pass",
        "product_features": "missing",
        "cavity": "wrong",
        "clutter_normalizer": "missing",
    }


def test_check_runs_beside_the_students_own_files(tmp_path):
    write_files(
        tmp_path, {"hw.ipynb": notebook("print('noise')\nfrom mine import *"), "mine.py": CAVITY}
    )
    result = run("check", tmp_path / "hw.ipynb")
    assert (result.returncode, result.stdout) == (
        0,
        "✓ prml-10.38 cavity: pass\n1 of 1 parts pass.\n",
    )
    assert run("check", tmp_path / "hw.ipynb", "--exercise", "prml-10.38").returncode == 1


def test_a_helper_that_shares_a_distant_parts_name_is_not_judged(tmp_path):
    helper = "def sum_features(table):\n    return table.sum()\n"
    renamed = "def sum_features(f, g):\n    return f\n"
    mistake = "def clutter_site(m):\n    return m\n"
    write_files(
        tmp_path,
        {
            "a.py": CAVITY + helper,
            "b.py": CAVITY + mistake,
            "c.py": helper,
            "d.py": CAVITY + renamed,
        },
    )
    result = run("check", tmp_path / "a.py")
    assert result.returncode == 0
    assert "sum_features was taken for a helper" in result.stdout
    assert [run("check", tmp_path / name).returncode for name in ("b.py", "c.py", "d.py")] == [
        1,
        1,
        1,
    ]


def test_check_in_a_script_prints_and_returns_the_function(capsys):
    @check
    def cavity(m, v, m_n, v_n):
        return m / 0.0, undefined  # noqa: F821

    def cavty():
        return 7

    assert not cavity
    assert "test_commands.py, line" in capsys.readouterr().out
    assert check(cavty)() == 7
    assert "Did you mean cavity?" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("grade absent", "There is no folder or file absent"),
        ("grade empty", "There are no submissions"),
        ("grade class --config absent.yml", "Cannot read absent.yml"),
        ("grade class --config class", "Cannot read class"),
        ("grade class --config bad.yml", "There is no exercise 'prml-99.1'"),
        ("grade class --out grading.yml", "grading.yml"),
        ("grade class --out class", "cannot be the folder of submissions"),
        ("grade class --out spoiled", "is not a seed"),
        ("grade class --kernel absent", "There is no Jupyter kernel 'absent'"),
        ("grade class --course empty", "is not a course"),
        ("show 10.39", "Did you mean prml-10.39?"),
        ("verify prml-99.1", "There is no exercise"),
        ("new prml-99.1 -o new.ipynb", "There is no exercise"),
        ("new prml-6.7 -o class/s.ipynb", "exists already"),
        ("check absent.ipynb", "cannot be opened"),
        ("check class", "cannot be opened"),
        ("check nothing.py", "defines no function"),
    ],
)
def test_an_unusable_call_gives_one_message_and_exit_code_2(tmp_path, command, words):
    files = {"grading.yml": CONFIG, "bad.yml": "exercises: {prml-99.1: 1}", "nothing.py": "x = 1"}
    write_files(tmp_path, files | {"class/s.ipynb": notebook(CAVITY), "spoiled/seed.txt": "?"})
    (tmp_path / "empty").mkdir()
    result = run(*command.split(), cwd=tmp_path)
    assert (result.returncode, result.stdout) == (2, "")
    (message,) = result.stderr.splitlines()
    assert words in message


def test_the_dockerfile_installs_every_dependency():
    project = tomllib.loads((BUNDLED / "pyproject.toml").read_text())["project"]
    names = {re.match(r"[\w-]+", dependency)[0] for dependency in project["dependencies"]}
    assert names <= set(re.findall(r"[\w-]+", (BUNDLED / "Dockerfile").read_text()))
