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
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import median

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
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    peers.install_checker()
    figures: dict[str, list[float]] = {}
    with tempfile.TemporaryDirectory() as folder:
        # A shared machine's speed drifts, so each ratio is of runs that are close in time.
        for is_illustrated in (False, True) * arguments.rounds:
            kind = "plots and derivations" if is_illustrated else "plain"
            for what, figure in _against_peers(Path(folder), is_illustrated):
                figures.setdefault(f"{kind}, {what}", []).append(figure)
        for what, each in figures.items():
            print(f"{what}: {median(each):.2f} ({min(each):.2f} to {max(each):.2f})", flush=True)
        if not arguments.quick:
            large = write_class(Path(folder), 2_000, is_illustrated=False)
            seconds = large.seconds(by_checker)
            share = seconds / 10 / median(figures["plain, 200 by checker, s"])
            print(
                f"2,000 notebooks: {seconds:.1f} s, {share:.2f} of the time for each at 200; "
                f"the grader's peak memory is {large.peak_megabytes:.0f} MB"
            )
    print("All marks agree.")


def _against_peers(folder: Path, is_illustrated: bool) -> Iterator[tuple[str, float]]:
    small, large = (write_class(folder, size, is_illustrated) for size in (PEERS_CLASS, 200))
    otter.prepare(small.folder)
    theirs = {
        "Otter": small.seconds(lambda class_: otter.grade(class_.folder)),
        "nbgrader": small.seconds(lambda class_: nbgrader.grade(class_.folder)),
    }
    yield from ((f"{small.size} by {name}, s", seconds) for name, seconds in theirs.items())
    for class_ in (small, large):
        ours, floor = class_.seconds(by_checker), class_.seconds(by_fork_and_exec)
        peer = min(theirs.values()) / small.size * class_.size
        yield f"{class_.size} by checker, s", ours
        yield f"{class_.size}, times the faster peer's throughput", peer / ours
        yield f"{class_.size}, times the time of fork + exec", ours / floor
    yield f"{large.size} unchanged, again, s", large.seconds(by_checker)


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
