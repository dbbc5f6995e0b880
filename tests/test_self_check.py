"""The student's commands: `check`, `check --watch`, and `list` with a topic."""

import json
import queue
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psutil
import pytest
from bundled import LIBRARY
from classroom import CAVITY, WRONG_CAVITY, needs_linux, notebook, run, write_files
from hypothesis import given
from hypothesis import strategies as st

from checker.errors import UsageError
from checker.grading.config.assignment import read_assignment
from checker.model.course import BUNDLED, Library
from checker.model.search import search
from checker.running.launchers import open_launcher
from checker.running.notebooks import Cell, Notebook
from checker.running.self_check import SelfCheck
from checker.running.signatures import written_signature

SAMPLE_CLASS = BUNDLED / "notebooks" / "sample_class"


def test_self_check_and_grading_agree_on_the_sample_class(tmp_path):
    config = BUNDLED / "grading.yml"
    assignment = read_assignment(config)
    required = LIBRARY.select(item.exercise for item in assignment.scheme.items)

    def self_checked(path):
        (file,) = path.glob("*.ipynb") if path.is_dir() else [path]
        try:
            with closing(SelfCheck(file, LIBRARY, required, launcher)) as own_file:
                return {v.part: (v.status, v.slip or None) for v in own_file.check().verdicts}
        except UsageError:
            return {item.name: ("unreadable", None) for item in assignment.scheme.items}

    with (
        closing(open_launcher(assignment.limits, None, None)) as launcher,
        ThreadPoolExecutor() as pool,
    ):
        grading = pool.submit(
            run,
            "grade",
            SAMPLE_CLASS,
            "--config",
            config,
            "--out",
            tmp_path,
            "--json",
            "--no-sandbox",
        )
        own = {path.stem: self_checked(path) for path in SAMPLE_CLASS.iterdir()}
    graded = {
        entry["student"]: {p["part"]: (p["status"], p["slip"]) for p in entry["parts"]}
        for entry in json.loads(grading.result().stdout)["students"]
    }
    assert own == graded
    statuses = {status for parts in own.values() for status, _ in parts.values()}
    assert statuses >= {"pass", "wrong", "error", "timeout", "missing", "unreadable"}


def test_names_and_signatures_are_explained_in_the_terminal(tmp_path):
    work = notebook(
        "from checker import check\n@check\n" + CAVITY.replace("m, v, m_n", "v: float, m, m_n"),
        "def clutter_normaliser(x, m_cav, v_cav, w, a):\n    return 1",
        "def clutter_sites(table):\n    return table",
    )
    write_files(tmp_path, {"hw.ipynb": work, "lone.py": CAVITY.replace("cavity(m,", "cavty(x,")})
    result = json.loads(run("check", tmp_path / "hw.ipynb", "--json").stdout)
    swapped, misspelt = result["parts"]
    assert (swapped["part"], swapped["diagnosis"]) == ("cavity", "signature")
    assert (misspelt["part"], misspelt["status"]) == ("clutter_normalizer", "missing")
    assert "clutter_normaliser" in misspelt["message"]
    assert "Did you mean clutter_site?" in " ".join(result["notes"])
    assert "Did you mean cavity?" in run("check", tmp_path / "lone.py").stderr


@given(st.lists(st.sampled_from(["a", "b: int", "c=1", "d: dict = {1: 2}", "*", "*e", "/", "f"])))
def test_a_written_signature_takes_what_the_function_takes(parameters):
    source = "def part(\n" + ",\n".join(parameters) + "\n) -> None:  # a: b\n    return 1"
    written = written_signature(Notebook("hw.py", [Cell("hw.py", source)], []), "part")
    try:
        exec(source, names := {})
    except SyntaxError:
        return

    def takes(function, count):
        try:
            return bool(function(*range(count)))
        except TypeError:
            return False

    assert all(takes(written.bind, n) == takes(names["part"], n) for n in range(6))


@needs_linux
def test_watching_follows_each_kind_of_save(tmp_path):
    file, helper = tmp_path / "hw.ipynb", tmp_path / "lib" / "mine.py"
    write_files(tmp_path, {file: notebook(WRONG_CAVITY), helper: WRONG_CAVITY})
    command = [sys.executable, "-m", "checker", "check", file, "--watch", "--json"]
    process = subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    lines = queue.Queue()
    threading.Thread(target=lambda: [*map(lines.put, process.stdout)], daemon=True).start()

    def outcome():
        document = json.loads(lines.get(timeout=120))
        return document.get("error") or document["parts"][0]["status"]

    def save_by_rename(path, text):
        (tmp_path / ".swap").write_text(text)
        (tmp_path / ".swap").replace(path)

    try:
        assert outcome() == "wrong"
        warm = psutil.Process(process.pid).children()
        save_by_rename(file, notebook(CAVITY))
        assert outcome() == "pass"
        with file.open("r+") as in_place:
            in_place.truncate(60)
        assert "cut short" in outcome()
        save_by_rename(file, notebook("from lib.mine import cavity"))
        assert outcome() == "wrong"
        save_by_rename(helper, CAVITY)
        assert outcome() == "pass"
        assert psutil.Process(process.pid).children() == warm
        process.send_signal(signal.SIGINT)
        assert (process.wait(60), process.stderr.read()) == (0, "")
        assert not any(child.is_running() for child in warm)
    finally:
        process.kill()


@pytest.mark.parametrize(
    ("query", "first", "absent"),
    [
        ("Kalman", "mml-6.5", "mml-6.10"),
        ("gaussian processes", "prml-6.20", "prml-6.7"),
        ("SVMs", "prml-7.3", "prml-7.12"),
        ("expectation propagation", "prml-10.39", "prml-9.11"),
        ("clutter_normaliser", "prml-10.38", "prml-10.36"),
        ("d-separation", "prml-8.9", "mml-6.10"),
        ("k-means", "mix-kmeans", "mml-6.2"),
        ("fisher kernals", "prml-6.13", "prml-6.7"),
        ("chapter 7", "prml-7.1", "prml-8.7"),
        ("prml-8 trees", "prml-8.18", "prml-8.1"),
        ("10.3", "prml-10.3", "prml-10.30"),
    ],
)
def test_a_search_finds_a_topic(query, first, absent):
    found = [exercise.id for exercise in search(LIBRARY.exercises, query.split())]
    assert first in found[:4]
    assert absent not in found


@given(st.sampled_from(LIBRARY.exercises), st.text(max_size=12))
def test_a_search_finds_each_exercise_by_its_title_and_takes_any_text(exercise, noise):
    assert search([exercise], exercise.title.upper().split()) == [exercise]
    assert search([exercise], [noise]) in ([], [exercise])


def test_list_searches_an_own_course_without_importing_it(tmp_path):
    source = '"""Urns.\n\nDraw colored balls.\n"""\nraise SystemExit\n@part\ndef urn(): ...\n'
    topics = '[topics]\n"ur*" = "combinatorics"'
    write_files(tmp_path, {"exercises/urn.py": source, "exercises/topics.toml": topics})
    (tmp_path / "reference").mkdir()
    found = run("list", "coloured", "ball", "combinatorics", "--json", cwd=tmp_path)
    assert [exercise["id"] for exercise in json.loads(found.stdout)["exercises"]] == ["urn"]
    assert "No exercise matches" in run("list", "zzzz").stdout
    write_files(tmp_path, {"exercises/topics.toml": "synonyms = ['urn']"})
    with pytest.raises(UsageError, match="list of lists"):
        search(Library([tmp_path]).exercises, ["urn", "ball"])
