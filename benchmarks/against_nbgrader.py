"""Grades one class with nbgrader and with checker, compares the marks, and prints the ratio.

Run it with `make benchmark`. docs/performance.md has the method.
"""

import argparse
import json
import os
import random
import shutil
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

from benchmarks.notebook_class import filled_in, grading_yml, source_notebook

PEER = Path(__file__).parent.resolve() / ".peers" / "nbgrader"
_NBGRADER_MARKS = """
    SELECT submitted_assignment.student_id, base_cell.name, grade.auto_score FROM grade
    JOIN base_cell ON base_cell.id = grade.cell_id
    JOIN submitted_notebook ON submitted_notebook.id = grade.notebook_id
    JOIN submitted_assignment ON submitted_assignment.id = submitted_notebook.assignment_id
"""

Marks = dict[tuple[str, str], float]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--notebooks", type=int, default=20)
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    install_peer()
    ratios = []
    for _ in range(arguments.rounds):
        with tempfile.TemporaryDirectory() as folder:
            deserved = write_class(Path(folder), arguments.notebooks)
            theirs, their_marks = run_nbgrader(Path(folder))
            ours, our_marks = run_checker(Path(folder))
        if not deserved == their_marks == our_marks:
            sys.exit(f"The marks differ: {sorted(their_marks.items() ^ our_marks.items())}")
        ratios.append(theirs / ours)
        print(f"nbgrader {theirs:.2f} s, checker {ours:.2f} s, {len(deserved)} marks agree")
    print(f"{statistics.median(ratios):.1f} times nbgrader's throughput (median of {len(ratios)})")


def install_peer() -> None:
    """In an environment of its own, with the same scientific libraries as ours."""
    if not (PEER / "installed").exists():
        subprocess.run([sys.executable, "-m", "venv", PEER], check=True)
        libraries = [f"{name}=={version(name)}" for name in ("numpy", "scipy", "sympy")]
        pip = [str(PEER / "bin" / "pip"), "install", "--quiet", "nbgrader==0.9.6", "ipykernel"]
        subprocess.run([*pip, *libraries], check=True)
        (PEER / "installed").touch()


def write_class(course: Path, count: int) -> Marks:
    source = course / "source" / "hw" / "hw.ipynb"
    source.parent.mkdir(parents=True)
    source.write_text(json.dumps(source_notebook()))
    (course / "grading.yml").write_text(grading_yml())
    finish(course, nbgrader(course, "generate_assignment", "hw"))
    released = json.loads((course / "release" / "hw" / "hw.ipynb").read_text())
    deserved: Marks = {}
    for number in range(count):
        student = f"s{number:04}"
        notebook, marks = filled_in(released, random.Random())
        path = course / "submitted" / student / "hw" / "hw.ipynb"
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(notebook))
        deserved |= {(student, part): points for part, points in marks.items()}
    return deserved


def run_nbgrader(course: Path) -> tuple[float, Marks]:
    flags = ("autograde", "hw", "--force", "--Execute.shutdown_kernel=immediate")
    started = time.perf_counter()
    finish(
        course,
        *(nbgrader(course, *flags, f"--student=s*[{digits}]") for digits in ("02468", "13579")),
    )
    seconds = time.perf_counter() - started
    with closing(sqlite3.connect(course / "gradebook.db")) as gradebook:
        rows = gradebook.execute(_NBGRADER_MARKS).fetchall()
    return seconds, {(student, test.removeprefix("test_")): score for student, test, score in rows}


def run_checker(course: Path) -> tuple[float, Marks]:
    program = shutil.which("checker", path=Path(sys.executable).parent)
    command = [str(program), "grade", "submitted", "--config", "grading.yml", "--out", "graded"]
    started = time.perf_counter()
    subprocess.run(command, cwd=course, check=True, capture_output=True)
    seconds = time.perf_counter() - started
    students = json.loads((course / "graded" / "results.json").read_text())["students"]
    return seconds, {(s["student"], p["part"]): p["points"] for s in students for p in s["parts"]}


def nbgrader(course: Path, *arguments: str) -> "subprocess.Popen[bytes]":
    path = f"{PEER / 'bin'}{os.pathsep}{os.environ['PATH']}"
    # One BLAS thread each, as our own processes have.
    environment = os.environ | {"PATH": path, "OPENBLAS_NUM_THREADS": "1"}
    command = [str(PEER / "bin" / "nbgrader"), *arguments, "--log-level=ERROR"]
    with (course / "nbgrader.log").open("ab") as log:
        return subprocess.Popen(command, cwd=course, env=environment, stderr=log)


def finish(course: Path, *processes: "subprocess.Popen[bytes]") -> None:
    if any([process.wait() for process in processes]):  # noqa: C419 - wait for all of them
        sys.exit(f"nbgrader failed:\n{(course / 'nbgrader.log').read_text()}")


if __name__ == "__main__":
    main()
