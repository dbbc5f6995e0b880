"""Runs that resume, regrade what changed, and keep manual marks."""

import json
import os
import random
import re
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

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

from checker.grading.book.gradebook import open_gradebook
from checker.grading.book.results import ManualMark
from checker.model.course import BUNDLED

pytestmark = needs_linux

FILES = {"a.ipynb": notebook(CAVITY, SUM), "b.ipynb": notebook(WRONG_CAVITY, SUM)}
GRADE = [sys.executable, "-m", "checker", "grade", "class"]


def how_many_ran(graded):
    return int(re.findall(r"Graded \d+/(\d+)", f"Graded 0/0 {graded.process.stderr}")[-1])


def moved(graded):
    return {move["student"]: " ".join(move["reasons"]) for move in graded.results["moved"]}


def reports(out):
    paths = [*out.glob("grades*"), *out.glob("*.json"), *(out / "feedback").iterdir()]
    return {path.name: path.read_bytes() for path in paths}


def mark_by_hand(out, student, question, *mark):
    with open_gradebook(out) as book:
        book.set_manual([student], question, ManualMark(*mark))


def test_only_what_changed_is_graded_and_manual_marks_stay(tmp_path):
    config = CONFIG + "manual: {proof: 4}\n"
    first = Graded(tmp_path, FILES, config=config)
    assert first.statuses("a") == ["pass", "pass", "manual"]
    assert "2 answers, with: checker review" in first.process.stdout
    mark_by_hand(first.out, "b", "proof", 2.5, "Half of it is there.")

    again = Graded(tmp_path, FILES, config=config)
    assert (how_many_ran(again), moved(again), again.students["b"]["total"]) == (0, {}, 4.5)
    assert "Half of it is there." in again.page("b")

    config = config.replace("cavity: 3", "cavity: 5")
    repointed = Graded(tmp_path, {}, config=config)
    assert how_many_ran(repointed) == 0
    assert moved(repointed) == {"a": "cavity 3 → 5: its points changed"}

    mended = Graded(tmp_path, {"b.ipynb": notebook(CAVITY, SUM)}, config=config)
    assert how_many_ran(mended) == 1
    assert "b: 4.5 → 9.5 (cavity 0 → 5: the submission changed)" in mended.process.stdout
    assert "given before the submission changed" in mended.notes("b")

    config = config.replace("prml-6.7: {sum_features: 2}", "mml-6.10: 2")
    swapped = Graded(tmp_path, {}, config=config + "bonus: {prml-6.7: {sum_features: 1}}")
    assert (swapped.results["possible"], swapped.students["b"]["total"]) == (11, 8.5)
    assert how_many_ran(Graded(tmp_path, {}, "--force", config=config)) == 2


def test_a_change_to_a_shared_model_or_to_the_data_is_noticed(tmp_path):
    for side in ("exercises", "reference"):
        shutil.copytree(BUNDLED / side, tmp_path / side)
    config = "exercises: {prml-10.38: {cavity: 3}}\ndata: [data]"
    write_files(tmp_path, {"data/k.txt": "1"})
    files = {"s/deep/hw.py": cavity_that("m = m * int(open('data/k.txt').read())")}
    files["s/deep/data/k.txt"] = "7"
    assert Graded(tmp_path, files, config=config).statuses("s") == ["pass"]
    with (tmp_path / "exercises/prml/ch10/clutter.py").open("a") as model:
        model.write("# changed\n")
    assert how_many_ran(Graded(tmp_path, {}, config=config)) == 1
    write_files(tmp_path, {"data/k.txt": "2"})
    assert "data or software changed" in moved(Graded(tmp_path, {}, config=config))["s"]


def test_one_late_file_joins_the_class_and_a_removed_one_leaves_it(tmp_path):
    out = Graded(tmp_path, FILES).out
    mark_by_hand(out, "b", "cavity", 1)
    write_files(tmp_path, {"late/c.py": SUM})
    late = json.loads(run("grade", "late/c.py", "--out", "out", "--json", cwd=tmp_path).stdout)
    assert {s["student"]: s["total"] for s in late["students"]} == {"a": 5, "b": 3, "c": 2}

    (tmp_path / "class/b.ipynb").unlink()
    assert moved(Graded(tmp_path, {})) == {"b": "no longer handed in"}
    assert sorted(page.name for page in (out / "feedback").iterdir()) == ["a.html", "c.html"]
    assert Graded(tmp_path, FILES).students["b"]["total"] == 3


def test_nothing_of_the_instructors_is_overwritten_or_mixed_up(tmp_path):
    out = Graded(tmp_path, FILES).out
    (out / "grades.csv").write_text("edited")
    seed = (out / "seed.txt").read_text()
    (out / "seed.txt").unlink()
    assert "had been edited" in Graded(tmp_path, {}).process.stdout
    assert (out / "grades-edited-1.csv").read_text() == "edited"
    assert (out / "seed.txt").read_text() == seed

    write_files(tmp_path, {"next/a.py": "", "next.yml": "title: Next\nexercises: {mml-6.10: 1}"})
    other = run("grade", "next", "--config", "next.yml", "--out", "out", cwd=tmp_path)
    assert other.returncode == 2
    assert "another assignment" in other.stderr

    with closing(sqlite3.connect(out / "gradebook.sqlite")) as database:
        database.execute("PRAGMA user_version = 99")
    assert "newer checker" in run("grade", "class", "--out", "out", cwd=tmp_path).stderr
    (out / "gradebook.sqlite").write_text("damaged" * 100)
    assert "cannot be used" in run("grade", "class", "--out", "out", cwd=tmp_path).stderr


def test_a_run_killed_at_20_moments_ends_as_an_undisturbed_one(tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    answers = [CAVITY, WRONG_CAVITY, "import os; os._exit(1)"]
    files = {f"s{n}.ipynb": notebook(f"n = {n}", answers[n % 3], SUM) for n in range(60)}
    started = time.monotonic()
    calm = Graded(tmp_path, files)
    whole, rng = time.monotonic() - started, random.Random(0)
    for _ in range(20):
        command = [*GRADE, "--seed", "out/seed.txt"]
        with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.DEVNULL) as grader:
            time.sleep(rng.uniform(0.1, 0.7) * whole)
            grader.kill()
        if (tmp_path / "graded/results.json").exists():
            assert reports(tmp_path / "graded").items() <= reports(calm.out).items()
            shutil.rmtree(tmp_path / "graded")  # So that later kills meet unfinished work too.
    assert run("grade", "class", "--seed", "out/seed.txt", cwd=tmp_path).returncode == 0
    assert reports(tmp_path / "graded") == reports(calm.out)


@pytest.mark.parametrize("ending", [9, 2])
def test_what_was_finished_is_not_graded_again(tmp_path, ending):
    files = FILES | {"z.ipynb": notebook("import time; time.sleep(2)", CAVITY)}
    write_files(tmp_path / "class", files)
    write_files(tmp_path, {"grading.yml": CONFIG})

    def finished():
        if not (tmp_path / "out/gradebook.sqlite").exists():
            return 0
        with open_gradebook(tmp_path / "out") as book:
            return len(book.fingerprints())

    with subprocess.Popen([*GRADE, "--out", "out"], cwd=tmp_path) as grader:
        while finished() < 2:
            assert grader.poll() is None
            time.sleep(0.02)
        grader.send_signal(ending)
    resumed = Graded(tmp_path, {})
    assert (how_many_ran(resumed), resumed.statuses("z")) == (1, ["pass", "missing"])


@pytest.mark.parametrize("full", ["out", "scratch"])
def test_a_full_disk_moves_no_mark(tmp_path, monkeypatch, full):
    """The folder is a small file system, in a mount namespace of the command's own."""
    if subprocess.run(["unshare", "-m", "true"], check=False).returncode:
        pytest.skip("needs mount namespaces")
    writer = notebook("open('big', 'wb').write(bytes(10**6))", cavity_that("open('big').close()"))
    write_files(tmp_path, {"grading.yml": CONFIG, "scratch/.keep": "", "out/.keep": ""})
    write_files(tmp_path / "class", FILES | {"w.ipynb": writer})
    monkeypatch.setenv("TMPDIR", str(tmp_path / "scratch"))
    size = {"out": "80k", "scratch": "500k"}[full]
    script = f'mount -t tmpfs -o size={size} none {full}; "$@"; echo $?; cp -a out kept'
    prefix = ["unshare", "-m", "sh", "-c", script, "sh"]
    result = run("grade", "class", "--out", "out", cwd=tmp_path, prefix=prefix)
    assert result.stdout == "2\n"
    assert re.search("is full|No space left", result.stderr)
    resumed = json.loads(run("grade", "class", "--out", "kept", "--json", cwd=tmp_path).stdout)
    assert [student["total"] for student in resumed["students"]] == [5, 2, 3]
    assert not any((tmp_path / "kept").rglob(".draft"))


def test_marks_are_the_same_on_a_busy_machine_and_with_any_number_of_workers(tmp_path):
    """One answer uses half its CPU time, and on the busy machine takes longer than its limit."""
    burn = "import time\nend = time.process_time() + 0.5\n"
    slow = burn + cavity_that("while time.process_time() < end: pass")
    files = FILES | {"slow.py": slow, "endless.py": cavity_that("while True: pass")}
    calm = Graded(tmp_path, files, "--workers", "1")
    spin = [sys.executable, "-c", "while True: pass"]
    pinned = ["taskset", "-c", str(min(os.sched_getaffinity(0)))]
    with subprocess.Popen([*pinned, *spin]) as other_work:
        try:
            busy = Graded(tmp_path, {}, "--workers", "4", "--force", prefix=pinned)
        finally:
            other_work.kill()
    assert busy.results == calm.results
    assert (busy.statuses("slow")[0], busy.statuses("endless")[0]) == ("pass", "timeout")


def test_a_photograph_in_a_markdown_cell_is_kept(tmp_path):
    images = {"my proof (1).png": {"image/png": ["QUJD\n", "REVG"]}}
    text = '![p](attachment:my%20proof%20(1).png "title") ![q](attachment:absent.png)'
    cell = {"cell_type": "markdown", "source": text, "attachments": images}
    with open_gradebook(Graded(tmp_path, {"s.ipynb": notebook(cell, CAVITY)}).out) as book:
        kept = book.sources("s")[0].text[0].source
    assert kept == '![p](data:image/png;base64,QUJDREVG "title") ![q](attachment:absent.png)'
