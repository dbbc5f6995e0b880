"""Grades classes with nbgrader, Otter, bare fork + exec and checker, and compares marks and speed.

Run it with `make benchmark`. docs/figures.md has the method.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from benchmarks import nbgrader, otter, peers
from benchmarks.notebook_class import ANSWERS, POINTS, filled_in, grading_yml, hidden_test
from benchmarks.peers import Marks

# The peers' rate is taken from this many.
PEERS_CLASS = 20


@dataclass
class Class:
    folder: Path
    size: int
    is_illustrated: bool
    deserved: Marks
    peak_megabytes: float = 0

    def seconds(self, grade: Callable[["Class"], Marks]) -> float:
        started = time.perf_counter()
        marks = grade(self)
        seconds = time.perf_counter() - started
        if marks != self.deserved:
            sys.exit(f"The marks differ: {sorted(marks.items() ^ self.deserved.items())[:20]}")
        return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="leave out the class of 2,000")
    peers.install_checker()
    with tempfile.TemporaryDirectory() as folder:
        each = _against_peers(Path(folder), is_illustrated=False)
        _against_peers(Path(folder), is_illustrated=True)
        if not parser.parse_args().quick:
            large = write_class(Path(folder), 2_000, is_illustrated=False)
            seconds = large.seconds(by_checker)
            print(
                f"2,000 notebooks: {seconds:.1f} s, {seconds / large.size / each:.2f} of the time "
                f"for each at 200; the grader's peak memory is {large.peak_megabytes:.0f} MB"
            )
    print("All marks agree.")


def _against_peers(folder: Path, is_illustrated: bool) -> float:
    """Gives our seconds for each notebook of 200."""
    small, large = (write_class(folder, size, is_illustrated) for size in (PEERS_CLASS, 200))
    otter.prepare(small.folder)
    theirs = {
        "nbgrader": small.seconds(lambda class_: nbgrader.grade(class_.folder)),
        "Otter": small.seconds(lambda class_: otter.grade(class_.folder)),
    }
    print("With plots and derivations:" if is_illustrated else "Plain notebooks:")
    print(*(f"  {PEERS_CLASS} by {name}: {s:.1f} s" for name, s in theirs.items()), sep="\n")
    for class_ in (small, large):
        ours, floor = class_.seconds(by_checker), class_.seconds(by_fork_and_exec)
        ratio = min(theirs.values()) / small.size * class_.size / ours
        print(
            f"  {class_.size} by checker: {ours:.2f} s, {ratio:.1f} times the faster peer's "
            f"throughput, and {ours / floor:.2f} times the time of fork + exec"
        )
    print(f"  {large.size} unchanged, again: {large.seconds(by_checker):.2f} s", flush=True)
    return ours / large.size


def write_class(parent: Path, size: int, is_illustrated: bool) -> Class:
    class_ = Class(Path(tempfile.mkdtemp(dir=parent)), size, is_illustrated, {})
    (class_.folder / "grading.yml").write_text(grading_yml())
    (class_.folder / "tests.json").write_text(json.dumps({n: hidden_test(n) for n in ANSWERS}))
    released = nbgrader.release(class_.folder)
    for student in (f"s{number:04}" for number in range(size)):
        notebook, marks = filled_in(released, random.Random(), is_illustrated)
        path = class_.folder / "submitted" / student / "hw" / "hw.ipynb"
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(notebook))
        class_.deserved |= {(student, part): points for part, points in marks.items()}
    return class_


def by_checker(class_: Class) -> Marks:
    program = peers.program("checker", "checker")
    quiet = subprocess.DEVNULL
    grader = psutil.Popen([program, "grade", "submitted"], cwd=class_.folder, stdout=quiet)
    while grader.poll() is None:
        with suppress(psutil.Error):
            class_.peak_megabytes = max(class_.peak_megabytes, grader.memory_info().rss / 2**20)
            grader.wait(0.05)
    students = json.loads((class_.folder / "graded" / "results.json").read_text())["students"]
    return {(s["student"], p["part"]): p["points"] for s in students for p in s["parts"]}


def by_fork_and_exec(class_: Class) -> Marks:
    modules = ["scipy.stats", "sympy", *["matplotlib.pyplot"] * class_.is_illustrated]
    command = [
        peers.program("checker", "python"),
        "-m",
        "benchmarks.floor",
        str(class_.folder),
        *modules,
    ]
    settings = {"OPENBLAS_NUM_THREADS": "1", "MPLBACKEND": "agg"}
    lines = subprocess.check_output(command, env=os.environ | settings).splitlines()
    return {
        (student, name): POINTS * (name in passed)
        for student, passed in map(json.loads, lines)
        for name in ANSWERS
    }


if __name__ == "__main__":
    main()
