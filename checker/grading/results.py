"""The outcome of grading a class."""

from dataclasses import dataclass

from checker.grading.assignment import Assignment, total_of
from checker.judging.verdict import Verdict
from checker.running.advice import Advice

REPORTS = ("results.json", "feedback", "grades.csv")
EARLIER = "earlier"


@dataclass(frozen=True)
class Mark:
    verdict: Verdict
    possible: float

    @property
    def points(self) -> float:
        return self.possible if self.verdict.passed else 0.0


@dataclass(frozen=True)
class StudentResult:
    student: str
    file: str
    marks: list[Mark]
    notes: list[str]
    needs_attention: bool
    advice: Advice

    @property
    def total(self) -> float:
        return total_of(mark.points for mark in self.marks)


@dataclass(frozen=True)
class ClassResults:
    assignment: Assignment
    sandbox: str
    students: list[StudentResult]
    notes: list[str]
