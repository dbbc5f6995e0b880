"""`grade --scheduler`, on a real Dask scheduler and two workers that the test starts."""

import json
import subprocess
import sys
import time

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

pytestmark = needs_linux

DASK = [sys.executable, "-m", "dask"]
OPTIONS = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture
def cluster(tmp_path):
    """The scheduler's address, and the workers. Each has a temporary folder of its own."""
    about = tmp_path / "scheduler.json"
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    shared = [*OPTIONS, "--scheduler-file", about]
    processes = [subprocess.Popen([*DASK, "scheduler", "--port", "0", *shared], **quiet)]
    try:
        for name in ("worker0", "worker1"):
            (home := tmp_path / name).mkdir()
            own = ["--no-nanny", "--nthreads", "1", "--local-directory", home]
            command = ["env", f"TMPDIR={home}", *DASK, "worker", *own, *shared]
            processes.append(subprocess.Popen(command, cwd=home, **quiet))
        while not (about.exists() and about.read_text().endswith("}")):
            assert processes[0].poll() is None
            time.sleep(0.05)
        from distributed import Client

        with Client(address := json.loads(about.read_text())["address"]) as client:
            client.wait_for_workers(2, timeout=120)
        yield address, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_gives_the_same_marks_though_a_worker_is_killed(tmp_path, cluster):
    address, workers = cluster
    slow = "open('started', 'w').close(); import time; time.sleep(0.3)"
    files = {f"s{n}.ipynb": notebook(slow, [CAVITY, WRONG_CAVITY][n % 2], SUM) for n in range(10)}
    files["helped/work.ipynb"] = notebook("from mine import *")
    files["helped/mine.py"] = cavity_that("open('given.txt').read()")
    files["snooper.py"] = cavity_that(f"import os; os.listdir({str(tmp_path / 'worker1')!r})")
    write_files(here := tmp_path / "here", {"given.txt": "data"})
    alone = Graded(here, files, config=CONFIG + "data: given.txt")

    options = ["--seed", "out/seed.txt", "--scheduler", address, "--json"]
    command = [sys.executable, "-m", "checker", "grade", "class", *options]
    with subprocess.Popen(command, cwd=here, stdout=subprocess.PIPE, text=True) as grader:
        while not any((tmp_path / "worker0").glob("checker-*/started")):
            assert grader.poll() is None
            time.sleep(0.02)
        workers[0].kill()
        together = json.loads(grader.communicate()[0])
    assert together == alone.results
    assert alone.statuses("helped") == ["pass", "missing"]
    assert "PermissionError" in alone.messages("snooper")
    assert not any((tmp_path / "worker1").rglob("checker-*"))


def test_an_address_that_is_none_is_named(tmp_path):
    write_files(tmp_path, {"class/s.py": CAVITY, "grading.yml": CONFIG})
    result = run("grade", "class", "--scheduler", "nothing://127.0.0.1:1", cwd=tmp_path)
    assert result.returncode == 2
    assert "The cluster at nothing://127.0.0.1:1 failed" in result.stderr
