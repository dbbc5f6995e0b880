"""What run_autograder does: grades submission/ as a class of one.

A failure here leaves the script's "not graded" in results.json, and its cause in the output that
only instructors see.
"""

import json
import shutil
import sys
import tempfile
import time
from dataclasses import asdict, replace
from datetime import UTC, datetime
from pathlib import Path

from checker.grading.book.results import ClassResults
from checker.grading.config.assignment import Assignment
from checker.grading.config.sheets import Sheets
from checker.grading.grade import Options, grade_class
from checker.handout.gradescope.dates import lateness_of, read_dates
from checker.handout.gradescope.results import results_of
from checker.handout.gradescope.source import Container, read_source
from checker.reports.saving import write_whole
from checker.running.allotment import Allotment
from checker.running.limits import Limits
from checker.sandbox.modes import closed_to_others

# For the grader, the parent of students' processes, and the solutions of follow-through credit.
_OWN_MEMORY_MB = 400
# The rest is for the container and Python to start, and for the last verdicts.
_USABLE_TIME = 0.85


def run(root: Path) -> None:
    assignment, container = read_source(root / "source")
    limits = _within(container, assignment.limits)
    sides = [r / side for r in assignment.library.roots for side in ("exercises", "reference")]
    # All of the root: its metadata holds earlier results, with their hidden tests.
    with closed_to_others([root, *sides]):
        graded = _grade(root / "submission", replace(assignment, limits=limits, deadline=None))
    print(f"Sandbox: {graded.sandbox}")

    dates = read_dates(root / "submission_metadata.json")
    (result,) = graded.students
    result = replace(result, lateness=lateness_of(dates, assignment.deadline))
    is_closed = dates is not None and dates.closing < datetime.now(UTC)
    document = json.dumps(results_of(graded, result, is_closed), indent=1)
    write_whole(root / "results" / "results.json", document.encode())


def _within(container: Container, limits: Limits) -> Allotment:
    memory_mb = min(limits.memory_mb, container.memory_mb - _OWN_MEMORY_MB)
    start = time.monotonic()
    end = start + _USABLE_TIME * 60 * container.minutes
    return Allotment(**asdict(replace(limits, memory_mb=memory_mb)), start=start, end=end)


def _grade(submission: Path, assignment: Assignment) -> ClassResults:
    with tempfile.TemporaryDirectory(prefix="checker-") as spare:
        one_class, out = Path(spare, "class"), Path(spare, "out")
        shutil.copytree(submission, one_class / "student", symlinks=True)
        options = Options(workers=1, sheets=Sheets(is_plain=True))
        graded, _ = grade_class(one_class, assignment, out, options, lambda *_: None)
    return graded


if __name__ == "__main__":
    run(Path(sys.argv[1]))
