"""Code that hangs, crashes or eats the machine costs only the parts that need it."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
import pytest
from classroom import (
    CAVITY,
    CONFIG,
    SUM,
    WAYS,
    Graded,
    cavity_that,
    needs_linux,
    notebook,
    write_files,
)

pytestmark = needs_linux

# Each is tried in a function and as a statement of a cell: (lines, status, words in the report).
ACCIDENTS = {
    "loop": (["while True: pass"], "timeout", "s of CPU time"),
    "stubborn_loop": (
        ["while True:", "    try:", "        while True: pass", "    except BaseException: pass"],
        "timeout",
        "s of CPU time",
    ),
    "loop_in_c": (["sum(range(10**15))"], "timeout", "s of CPU time"),
    "output": (["while True: print('x' * 10**4)"], "timeout", "s of CPU time"),
    "raw_output": (["while True: os.write(1, b'x' * 10**5)"], "error", "wrote more than 20 MB"),
    "memory": (["while True: hoard.append(bytearray(10**7))"], "error", "200 MB of memory"),
    "one_big_file": (
        ["with open('f', 'wb') as f:", "    while True: f.write(bytes(10**6))"],
        "error",
        "wrote more",
    ),
    "many_files": (
        ["for n in range(30): open(f'f{n}', 'wb').write(bytes(10**6))"],
        "error",
        "wrote more",
    ),
    "deleted_files": (
        ["for n in range(30): hoard.append(TemporaryFile()); hoard[-1].write(bytes(10**6))"],
        "error",
        "wrote more",
    ),
    "threads": (
        ["for n in range(500): threading.Thread(target=time.sleep, args=(999,)).start()"],
        "error",
        "more than 64 threads",
    ),
    "recursion": (["(lambda f: f(f))(lambda f: f(f))"], "error", "RecursionError"),
    "segfault": (["ctypes.string_at(0)"], "error", "Segmentation fault"),
    "hard_exit": (["os._exit(0)"], "error", "exit code 0"),
    "closes_everything": (["os.closerange(0, 256)"], "error", "ended the Python process"),
    "fork_bomb": (["while True: os.fork()"], "error", "PermissionError"),
}
IMPORTS = """import ctypes, os, threading, time
from tempfile import TemporaryFile
hoard = []
threading.stack_size(2**16)"""
# A kernel takes a second to start, so it meets one accident of each kind.
IN_A_KERNEL = ("stubborn_loop", "memory", "many_files", "segfault", "hard_exit", "fork_bomb")
# Filling 400 MB can itself take the one second of CPU.
QUICK = CONFIG.replace("cell_seconds: 3", "cell_seconds: 1").replace("_mb: 400", "_mb: 200")


@pytest.fixture(scope="module", params=WAYS)
def graded(request, tmp_path_factory):
    files = {"bystander.ipynb": notebook(CAVITY, SUM)}
    for name in ACCIDENTS if request.param == "fork" else IN_A_KERNEL:
        lines = ACCIDENTS[name][0]
        files[f"{name} in a function.ipynb"] = notebook(IMPORTS, cavity_that(*lines), SUM)
        files[f"{name} in a cell.ipynb"] = notebook(IMPORTS, "\n".join([*lines, CAVITY]), SUM)
    return Graded(tmp_path_factory.mktemp("accidents"), files, *WAYS[request.param], config=QUICK)


def accidents_in(graded, place):
    tried = [name for name in ACCIDENTS if f"{name} in a {place}" in graded.students]
    assert len(tried) >= len(IN_A_KERNEL)
    return [(f"{name} in a {place}", *ACCIDENTS[name][1:]) for name in tried]


def test_an_accident_in_a_function_costs_that_part_alone(graded):
    for student, status, words in accidents_in(graded, "function"):
        assert graded.statuses(student) == [status, "pass"], student
        assert words in graded.messages(student), student
        assert "m_n = " in graded.messages(student), student


def test_an_accident_in_a_cell_costs_nothing_and_is_named(graded):
    for student, _, words in accidents_in(graded, "cell"):
        assert graded.statuses(student) == ["pass", "pass"], student
        assert "In cell 2, line 1" in graded.notes(student), student
        assert words in graded.notes(student), student


def test_no_other_student_is_affected(graded):
    assert graded.statuses("bystander") == ["pass", "pass"]


def test_sleep_is_not_cpu_time_but_cannot_go_on_for_ever(tmp_path):
    files = {
        "dozes.ipynb": notebook("import time", cavity_that("time.sleep(0.08)"), SUM),
        "sleeps.ipynb": notebook("import time", cavity_that("time.sleep(10**6)"), SUM),
    }
    graded = Graded(tmp_path, files)
    assert graded.statuses("dozes") == ["pass", "pass"]
    assert graded.statuses("sleeps") == ["timeout", "pass"]


def test_a_notebook_that_uses_up_its_total_still_has_its_definitions_judged(tmp_path):
    config = QUICK.replace("limits: {", "limits: {submission_seconds: 2, ")
    graded = Graded(
        tmp_path, {"s.ipynb": notebook(*["while True: pass"] * 40, CAVITY, SUM)}, config=config
    )
    assert graded.statuses("s") == ["pass", "pass"]
    assert "only its definitions were run" in graded.notes("s")


def test_a_definition_that_hangs_is_a_timeout(tmp_path):
    graded = Graded(
        tmp_path, {"s.ipynb": notebook("cavity = sum(range(10**15))", SUM)}, config=QUICK
    )
    assert graded.statuses("s") == ["timeout", "pass"]


def processes_in(folder):
    places = psutil.process_iter(["cwd"])
    return [p for p in places if p.info["cwd"] and Path(p.info["cwd"]).is_relative_to(folder)]


@pytest.fixture
def scratch_root(monkeypatch):
    with tempfile.TemporaryDirectory() as root:
        Path(root).chmod(0o755)
        monkeypatch.setenv("TMPDIR", root)
        yield Path(root)


@pytest.mark.parametrize("options", [[], ["--no-sandbox"], WAYS["kernel"]], ids=str)
def test_threads_and_processes_end_with_the_submission(tmp_path, scratch_root, options):
    leftovers = """import os, subprocess, sys, threading, time
def spin():
    while True: pass
threading.Thread(target=spin).start()
subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"], start_new_session=True)
if os.fork() == 0:
    time.sleep(60)
os.makedirs("closed/inner")
"""
    config = CONFIG.replace("part_seconds: 1", "part_seconds: 10")
    graded = Graded(
        tmp_path, {"s.ipynb": notebook(leftovers, CAVITY, SUM)}, *options, config=config
    )
    assert graded.statuses("s") == ["pass", "pass"]
    assert processes_in(scratch_root) == []
    assert list(scratch_root.iterdir()) == []


@pytest.mark.parametrize("ending", ["kill", "interrupt"])
def test_a_students_process_ends_with_the_grader(tmp_path, scratch_root, ending):
    endless = notebook("open('started', 'w').close()", "while True: pass")
    write_files(tmp_path, {"class/s.ipynb": endless, "grading.yml": CONFIG.split("limits")[0]})
    command = [sys.executable, "-m", "checker", "grade", "class"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as grader:
        while not any(scratch_root.glob("*/started")):
            assert grader.poll() is None
            time.sleep(0.05)
        students = processes_in(scratch_root)
        grader.send_signal(9 if ending == "kill" else 2)
        assert "Traceback" not in grader.communicate()[1]
    assert students
    _, alive = psutil.wait_procs(students, timeout=5)
    assert [process for process in alive if process.status() != psutil.STATUS_ZOMBIE] == []
    assert not (tmp_path / "graded" / "grades.csv").exists()
