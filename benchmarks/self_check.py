"""Times the student's loop: imports, `check(fn)`, `list`, and `checker check` against Otter.

Run it with `python -m benchmarks.self_check`.
"""

import argparse
import io
import json
import random
import re
import runpy
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Any

from IPython.core.interactiveshell import InteractiveShell

from benchmarks import otter, peers
from benchmarks.notebook_class import ANSWERS, filled_in
from checker import check
from checker.model.course import Library
from checker.model.part import Function, Part

RIGHT_ANSWERS = Path(__file__).parents[1] / "tests" / "answers"
CHECKER = str(shutil.which("checker", path=Path(sys.executable).parent))
_LIBRARY = Library()
_SLOWEST_SHOWN = 8


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["calls", "starts", "otter"])
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--cpu", action="store_true", help="time calls in CPU, on a busy machine")
    arguments = parser.parse_args()
    if arguments.only in (None, "starts"):
        time_starts(arguments.rounds)
    if arguments.only in (None, "calls"):
        time_calls(time.process_time if arguments.cpu else time.perf_counter)
    if arguments.only in (None, "otter"):
        time_against_otter(arguments.rounds)


def time_starts(rounds: int) -> None:
    """Whole processes, with Python's own start."""
    commands = {
        "import checker": [sys.executable, "-c", "import checker"],
        "from checker import check": [sys.executable, "-c", "from checker import check"],
        "checker list": [CHECKER, "list"],
        "checker list gaussian processes": [CHECKER, "list", "gaussian", "processes"],
    }
    for name, command in commands.items():
        seconds = statistics.median(_timed(command)[0] for _ in range(rounds))
        print(f"{name}: {seconds:.3f} s")


def time_calls(clock: Callable[[], float]) -> None:
    """As in a notebook, with the page rendered and its pictures drawn. A part's first call, which
    imports its exercise, is counted apart."""
    times: dict[str, dict[str, float]] = {"first": {}, "right": {}, "wrong": {}}
    budgeted = set()
    with _as_in_a_notebook():
        for name, right in _right_answers():
            part = None
            for kind, of_kind in times.items():
                function = part.slips[0].function if part and kind == "wrong" else right
                started = clock()
                passed = bool(check(_named(name, function)))
                of_kind[name] = clock() - started
                if passed == (kind == "wrong"):
                    sys.exit(f"The {kind} answer to {name} was misjudged.")
                part = _solved(name)
            budgeted |= {name} if part and part.seconds else set()
    for kind, of_kind in times.items():
        others = sorted((name for name in of_kind if name not in budgeted), key=of_kind.__getitem__)
        slowest = ", ".join(f"{n} {of_kind[n]:.2f}" for n in others[::-1][:_SLOWEST_SHOWN])
        print(
            f"check(fn), {kind}: median {1000 * statistics.median(of_kind.values()):.0f} ms over "
            f"{len(of_kind)} parts. Of the {len(others)} with no budget of their own, "
            f"{sum(of_kind[name] > 1 for name in others)} take over 1 s. Slowest: {slowest}"
        )
    own = (f"{n} {times['right'][n]:.1f}/{times['wrong'][n]:.1f}" for n in sorted(budgeted))
    print(f"With a budget of their own, right/wrong: {', '.join(own)}")


def time_against_otter(rounds: int) -> None:
    ratios = []
    for _ in range(rounds):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            otter.prepare(folder)
            notebook, marks = filled_in(otter.released_notebook(), random.Random())
            (folder / "hw.ipynb").write_text(json.dumps(notebook))
            command = [peers.program("otter", "otter"), "check", "hw.ipynb"]
            theirs, told = _timed(command, folder, peers.environment("otter"))
            ours, document = _timed([CHECKER, "check", "hw.ipynb", "--json"], folder)
        deserved = {part for part, points in marks.items() if points}
        our_passes = {p["part"] for p in json.loads(document)["parts"] if p["status"] == "pass"}
        if not deserved == our_passes == _otter_passes(told):
            sys.exit(f"The verdicts differ: {deserved} should pass.\n{document}\n{told}")
        ratios.append(ours / theirs)
        print(
            f"otter check {theirs:.2f} s, checker check {ours:.2f} s, {len(marks)} verdicts agree"
        )
    print(f"{statistics.median(ratios):.2f} of Otter's time (median of {rounds})")


def _otter_passes(output: str) -> set[str]:
    if output.strip() == "All tests passed!":
        return set(ANSWERS)
    return set(re.findall(r"^(\w+) results: All test cases passed!", output, re.MULTILINE))


def _right_answers() -> Iterator[tuple[str, Function]]:
    """Those of the tests, written from the statements. The solution stands in for any other."""
    written: dict[str, Any] = {}
    for path in sorted(RIGHT_ANSWERS.glob("*.py")):
        written |= runpy.run_path(str(path))
    for name in (name for exercise in _LIBRARY.exercises for name in exercise.part_names):
        yield name, written.get(name) or _solved(name).solve or sys.exit(f"{name} is unsolved.")


def _solved(name: str) -> Part:
    return _LIBRARY.by_part[name].solved_part(name)


def _named(name: str, function: Function) -> Function:
    def answer(*arguments: Any) -> Any:
        return function(*arguments)

    answer.__name__ = name
    return answer


@contextmanager
def _as_in_a_notebook() -> Iterator[None]:
    """`check` typesets its result for any shell that has a kernel."""
    vars(InteractiveShell.instance()).update(kernel=None)
    with redirect_stdout(io.StringIO()):
        yield


def _timed(
    command: list[str], folder: Path | None = None, environment: dict[str, str] | None = None
) -> tuple[float, str]:
    started = time.perf_counter()
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    if done.returncode not in (0, 1) or "Traceback" in done.stderr:
        sys.exit(f"{' '.join(command)} failed:\n{done.stderr}")
    return time.perf_counter() - started, done.stdout


if __name__ == "__main__":
    main()
