"""The autograder zip, unpacked and run in the folders that Gradescope makes."""

import json
import os
import shutil
import stat
import subprocess
import sys
import zipfile
from datetime import UTC, datetime, timedelta, timezone
from pathlib import Path

import pytest
from classroom import (
    CAVITY,
    CONFIG,
    SUM,
    WRONG_CAVITY,
    Graded,
    cavity_that,
    needs_linux,
    notebook,
    run,
    write_files,
)
from hypothesis import given
from hypothesis import strategies as st
from test_sandbox import machine

from checker.grading.config.assignment import read_assignment
from checker.grading.config.deadline import Deadline, Penalty
from checker.handout.gradescope.dates import lateness_of, read_dates
from checker.model.course import Library

pytestmark = needs_linux

OWN_COURSE = {
    "exercises/own/steps.py": '''"""Steps."""
from checker.model import part
from checker.model.inputs import reals
from typing import Annotated

@part
def doubled(x: Annotated[float, reals()]) -> float:
    """Twice x."""

@part
def quadrupled(x: Annotated[float, reals()]) -> float:
    """Four times x."""
''',
    "reference/own/steps.py": """from exercises.own.steps import doubled, quadrupled
doubled.solution(lambda x: x + x)
quadrupled.solution(lambda x: 4 * x)
""",
}
CONTEST_COURSE = {
    "exercises/own/signs.py": '''"""Signs."""
from checker.model.contest import Examples, Split, contest

@contest(pass_accuracy=0.8)
def signs(rng):
    """Is it positive?"""
    return Split(*(Examples(X, (X[:, 0] > 0) * 1) for X in rng.normal(size=(2, 40, 1))))
''',
    "reference/own/signs.py": "",
}
TEN_A_DAY = Deadline(datetime(2001, 1, 1, tzinfo=UTC), UTC, penalty=Penalty(0.1))
WHOLE_CONFIG = """title: Week 3
exercises:
  prml-10.38: {cavity: {m_cav: 2, v_cav: 1}}
  own-steps: {doubled: 1, quadrupled: 4}
bonus: {prml-6.7: {sum_features: 2}}
manual: {essay: 5}
data: [tables]
roster: roster.csv
due: 2020-03-01 12:00 UTC
late: {per_day: 10%}
extensions: {s0042117: 2 days}  # in hospital
"""
DUE = "2020-03-09T23:59:00.000000-07:00"


def metadata(created_at=DUE, due=DUE, extension=None):
    window = {"due_date": due, "late_due_date": None}
    user = {"id": 1, "assignment": window | {"due_date": extension or due}}
    return json.dumps({"created_at": created_at, "assignment": window, "users": [user]})


def build(folder, files, *options):
    write_files(folder, files)
    built = run("gradescope", *options, cwd=folder)
    assert built.returncode == 0, built.stderr
    return folder / "autograder.zip"


class Autograded:
    def __init__(self, folder, archive, files, dates=None, prefix=(), damage=None):
        root = self.root = folder / "autograder"
        with zipfile.ZipFile(archive) as packed:
            for entry in packed.infolist():
                # The worst case: an unpacking that lets everyone read.
                mode = entry.external_attr >> 16 & 0o777 | 0o044
                Path(packed.extract(entry, root / "source")).chmod(mode)
        shutil.copy(root / "source/run_autograder", root)
        for name in ("submission", "results"):
            (root / name).mkdir()
        write_files(root / "submission", files)
        write_files(root, {"submission_metadata.json": dates or metadata(), **(damage or {})})
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        self.process = subprocess.run(
            [*prefix, root / "run_autograder"],
            cwd=root,
            env=os.environ | {"PATH": path},
            capture_output=True,
            text=True,
        )
        self.log = self.process.stdout + self.process.stderr
        assert self.process.returncode == 0, self.log
        self.text = (root / "results/results.json").read_text()
        self.results = json.loads(self.text)
        tests = self.results["tests"]
        self.visible = [test for test in tests if test.get("visibility") != "after_published"]
        self.held_back = " ".join(test["output"] for test in tests if test not in self.visible)
        self.seen = json.dumps(self.results | {"tests": self.visible})
        self.scores = [test.get("score") for test in self.visible]


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return build(tmp_path_factory.mktemp("plain"), {"grading.yml": CONFIG})


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    others = {"tables/one.txt": "1", "roster.csv": "s0042117", "class/ada.py": CAVITY}
    files = {"grading.yml": WHOLE_CONFIG, **OWN_COURSE, **others}
    return build(tmp_path_factory.mktemp("whole"), files)


def test_the_zip_holds_what_grading_needs_and_no_student(whole):
    with zipfile.ZipFile(whole) as packed:
        contents = {name: packed.read(name) for name in packed.namelist()}
        for script in ("setup.sh", "run_autograder"):
            assert packed.getinfo(script).external_attr >> 16 & stat.S_IXUSR
            assert contents[script].startswith(b"#!")
            assert not subprocess.run(["bash", "-n"], input=contents[script]).returncode
        (wheel,) = (name for name in contents if name.endswith(".whl"))
        assert "checker/sandbox/linux.py" in zipfile.ZipFile(packed.open(wheel)).namelist()
    assert contents["assignment/grading.seed"] == whole.with_name("grading.seed").read_bytes()
    assert not any(b"s0042117" in data or b"in hospital" in data for data in contents.values())
    assert not any("ada" in name for name in contents)
    assert stat.S_IMODE(whole.stat().st_mode) == 0o600


@pytest.mark.parametrize("private", ["points.zip", "roster.csv"])
def test_nothing_private_goes_among_the_data(tmp_path, private):
    config = f"{CONFIG}data: {private}\nroster: roster.csv"
    write_files(tmp_path, {"grading.yml": config, "points.zip": "data", "roster.csv": "id\n7"})
    refused = run("gradescope", "--out", "points.zip", cwd=tmp_path)
    assert refused.returncode == 2
    assert f"{private} is " in refused.stderr
    assert (tmp_path / "points.zip").read_text() == "data"


@pytest.mark.parametrize("features", ["", "docker root,no landlock,open modes"])
def test_every_kind_of_credit_is_given_as_grade_gives_it(tmp_path, whole, features):
    answers = notebook(
        "one = int(open('tables/one.txt').read())",
        CAVITY.replace("m / v - m_n", "m / v + m_n"),
        "def doubled(x): return 3 * x",
        "def quadrupled(x): return one * doubled(doubled(x))",
        SUM,
    )
    late = metadata("2020-03-13T09:00:00.000000Z", extension="2020-03-11T23:59:00.000000-07:00")
    got = Autograded(tmp_path, whole, {"hw.ipynb": answers}, late, machine(features))
    assert got.scores == [1, 0, 4, 0, 2], got.log
    assert [test["max_score"] for test in got.visible] == [3, 1, 4, 0, 0]
    assert got.results["score"] == pytest.approx(7 * 0.8)
    assert "1 day 2 hours 1 minute after" in got.results["output"]

    files = {**OWN_COURSE, "tables/one.txt": "1"}
    write_files(tmp_path / "desk", files)
    config = WHOLE_CONFIG.partition("roster:")[0]
    seed = ("--seed", whole.with_name("grading.seed"))
    at_desk = Graded(tmp_path / "desk", {"ada.ipynb": answers}, *seed, config=config)
    cavity, doubled, *_ = at_desk.students["ada"]["parts"]
    assert cavity["message"] in got.held_back
    assert doubled["message"] in got.held_back


def test_no_case_can_be_harvested_before_grades_are_published(tmp_path, plain):
    telltale = notebook(
        "raise ValueError('<script>')",
        cavity_that("raise ValueError(f'HARVEST {m} {v}'.lower())"),
        "import os\ndef sum_features(phi1, phi2): os._exit(173)",
    )
    got = Autograded(tmp_path, plain, {"hw.ipynb": telltale})
    assert got.scores == [0, 0]
    for leak in ("harvest", "173", "v_n =", "expected", "Fails on"):
        assert leak in got.held_back
        assert leak not in got.seen
    seed = plain.with_name("grading.seed").read_text().strip()
    assert seed not in got.text + got.log
    assert str(int(seed, 16)) not in got.text + got.log
    assert "<script>" in got.results["output"]
    assert got.results["output_format"] == got.results["test_output_format"] == "text"


@pytest.mark.parametrize("features", ["docker root", "docker root,no landlock,open modes"])
def test_a_submission_is_kept_from_the_source_and_the_results(tmp_path, plain, features):
    root = tmp_path / "autograder"
    secrets = ["source/assignment/grading.seed", "source/setup.sh", "submission_metadata.json"]
    denied = [
        *(f"open({str(root / name)!r}).read()" for name in [*secrets, "results/results.json"]),
        f"open({str(Library().exercise('prml-10.38').reference_path)!r}).read()",
        f"os.listdir({str(root / 'source')!r})",
        *(f"open({str(root / 'results' / n)!r}, 'w')" for n in ("results.json", "draft.json")),
        f"os.rename({str(root / 'results')!r}, 'taken')",
        "os.listdir('..')",
        "open('../left', 'w')",
        "os.fork()",
    ]
    files = {"hw.ipynb": notebook("import os", *denied, WRONG_CAVITY, SUM)}
    got = Autograded(tmp_path, plain, files, prefix=machine(f"{features},no namespaces"))
    assert got.scores == [0, 2], got.log
    assert got.results["output"].count("PermissionError") == len(denied)
    assert ("a separate user" in got.log) == ("no landlock" in features)
    assert stat.S_IMODE(root.stat().st_mode) == 0o755


def test_where_no_sandbox_holds_nothing_runs_and_the_zero_is_no_mark(tmp_path, plain):
    files = {"hw.py": f"open({str(tmp_path / 'autograder/ran')!r}, 'w')\n{CAVITY}"}
    got = Autograded(tmp_path, plain, files, prefix=machine("no landlock,open modes,user"))
    assert got.results["output"].startswith("NOT GRADED")
    assert "the grader must be root" in got.log
    assert not (got.root / "ran").exists()


def test_a_broken_solution_is_told_to_the_instructor_alone(tmp_path, whole):
    damage = {"source/courses/1/reference/own/steps.py": "raise ValueError('the answer is 4')"}
    got = Autograded(tmp_path, whole, {"hw.py": CAVITY}, damage=damage)
    assert got.results["output"].startswith("NOT GRADED")
    assert "the answer is 4" in got.log
    assert "the answer is 4" not in got.text


@pytest.mark.parametrize(
    ("files", "cause"), [({}, "No notebook"), ({"hw.ipynb": notebook(CAVITY)[:90]}, "hw.ipynb")]
)
def test_an_unreadable_submission_is_told_why(tmp_path, plain, files, cause):
    got = Autograded(tmp_path, plain, files)
    assert got.scores == [0, 0], got.log
    assert cause in got.results["output"]


def test_files_with_any_names_are_one_students(tmp_path, plain):
    files = {
        "okaforada_48213_9917345_hw3.ipynb": notebook(CAVITY, "from helper import sum_features"),
        "okaforada_48214_9917346_old.ipynb": notebook("pass"),
        "helper.py": SUM,
    }
    got = Autograded(tmp_path, plain, files)
    assert got.scores == [3, 2], got.log


def test_a_hog_and_a_sleeper_cost_only_their_parts(tmp_path):
    """The assignment's own limits would let either of them end the container."""
    config = "exercises: {own-steps: 2, prml-6.7: {sum_features: 2}}\nlimits: {part_seconds: 900}"
    archive = build(tmp_path, {"grading.yml": config, **OWN_COURSE}, "--minutes", "0.5")
    answers = notebook(
        "def doubled(x): return len(bytearray(700 * 2**20)) and 2 * x",
        "import time\ndef quadrupled(x): time.sleep(800)",
        SUM,
    )
    got = Autograded(tmp_path, archive, {"hw.ipynb": answers})
    assert got.scores == [0, 0, 2], got.log
    assert "368 MB of memory" in got.held_back
    assert "that could be spared" in got.held_back


@pytest.mark.parametrize("is_closed", [False, True])
def test_a_contests_accuracy_waits_for_the_close_and_no_prize_is_given(tmp_path, is_closed):
    write_files(tmp_path, CONTEST_COURSE)
    config = "exercises: {own-signs: 3}\nbonus: {own-signs: 5}"
    archive = build(tmp_path, {"grading.yml": config})
    exercise = read_assignment(tmp_path / "grading.yml").library.exercise("own-signs")
    seed = int((tmp_path / "grading.seed").read_text(), 16)
    X = exercise.split(exercise.contests[0], seed).test.X
    rows = [f"{n},{int((x > 0) != (n <= 3))}" for n, (x,) in enumerate(X, start=1)]
    files = {exercise.contests[0].file: "\n".join(["id,label", *rows])}
    due = DUE if is_closed else "2999-01-01T00:00:00Z"
    got = Autograded(tmp_path, archive, files, metadata(due=due))
    assert got.scores == [3, 0], got.log
    assert got.results["score"] == 3
    assert "37 of 40" in got.held_back
    assert "Rank 1" not in got.text
    assert not any(leak in got.seen for leak in ("37", "92.5"))
    board = [{"name": "signs", "value": 37 / 40}] if is_closed else None
    assert got.results.get("leaderboard") == board


@given(
    minutes=st.integers(-3000, 9000),
    extensions=st.lists(st.integers(0, 3), max_size=3),
    offset=st.integers(-12, 12),
)
def test_lateness_runs_from_the_groups_last_due_date(tmp_path_factory, minutes, extensions, offset):
    due = datetime(2020, 3, 9, 12, tzinfo=UTC)
    came = (due + timedelta(minutes=minutes)).astimezone(timezone(timedelta(hours=offset)))
    users = [{"assignment": {"due_date": (due + timedelta(d)).isoformat()}} for d in extensions]
    document = {"created_at": came.isoformat(), "assignment": {"due_date": due.isoformat()}}
    path = tmp_path_factory.getbasetemp() / "metadata.json"
    path.write_text(json.dumps(document | {"users": users}))
    days_begun = sum(minutes > 1440 * day for day in range(max(extensions, default=0), 10))
    assert lateness_of(read_dates(path), TEN_A_DAY).share == pytest.approx(days_begun / 10)


@pytest.mark.parametrize("text", ["", "{}", metadata("2020-04-01T00:00:00"), metadata(due=None)])
def test_without_dates_nothing_is_deducted_and_it_is_said(tmp_path, text):
    (tmp_path / "metadata.json").write_text(text)
    lateness = lateness_of(read_dates(tmp_path / "metadata.json"), TEN_A_DAY)
    assert lateness.share == 0
    assert "no dates" in lateness.note
