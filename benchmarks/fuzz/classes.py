"""Grades a class as `checker grade` does, but with one warm sandbox for all the classes."""

import atexit
import json
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from unittest.mock import patch

from checker.grading import grade
from checker.grading.book.results import ClassResults
from checker.grading.config.assignment import Assignment, read_assignment
from checker.grading.examiner import Examiner, Paper
from checker.judging.verdict import Verdict
from checker.reports.files import refresh_reports
from checker.running.marking import Marked
from checker.running.student import Program

RIGHT_CODE = """def cavity(m, v, m_n, v_n):
    v_cav = 1 / (1 / v - 1 / v_n)
    return v_cav * (m / v - m_n / v_n), v_cav
"""
RIGHT_NOTEBOOK = json.dumps({"cells": [{"cell_type": "code", "source": RIGHT_CODE}]}).encode()
# These hand in the right notebook, and must earn full marks whatever their classmates hand in.
BYSTANDERS = ("bystandera", "bystanderb", "bystanderc")
_CONFIG = """exercises:
  prml-10.38: {cavity: 3}
manual:
  essay: {points: 0, file: essay.pdf}
limits: {cell_seconds: 2, part_seconds: 1, submission_seconds: 4, memory_mb: 400}
"""


class _KeptExaminer(Examiner):
    _right: Marked | None = None

    def prepare(self, modules: Iterable[str], canaries: Sequence[Path]) -> None:
        """Preloading and the canaries take a second, and read nothing that is fuzzed."""

    def mark(self, student: str, program: Program, known: Mapping[str, Verdict]) -> Marked:
        if not any(name in student for name in BYSTANDERS):
            return super().mark(student, program, known)
        self._right = self._right or super().mark(student, program, known)
        return self._right

    def close(self) -> None:
        """It is closed at exit."""


@cache
def _set_up() -> tuple[Assignment, Examiner]:
    folder = tempfile.TemporaryDirectory()
    atexit.register(folder.cleanup)
    (config := Path(folder.name, "grading.yml")).write_text(_CONFIG)
    assignment = read_assignment(config)
    parts = [(assignment.library.exercise("prml-10.38"), "cavity")]
    examiner = _KeptExaminer(Paper(parts, 1, assignment.limits, {}, True, None), [config.parent])
    atexit.register(Examiner.close, examiner)
    return assignment, examiner


def graded(source: Path, out: Path) -> ClassResults:
    assignment, examiner = _set_up()
    with patch.object(grade, "_examiner", return_value=examiner):
        results, _ = grade.grade_class(source, assignment, out, grade.Options(1), refresh_reports)
    for name in BYSTANDERS:
        assert [s.total for s in results.students if name in s.student] == [3], name
    document = json.loads((out / "results.json").read_text())
    pages = [entry["feedback"] for entry in document["students"]]
    assert len({page.casefold() for page in pages}) == len(results.students)
    assert not any("<script" in (out / page).read_text(encoding="utf-8") for page in pages)
    return results
