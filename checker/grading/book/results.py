"""The outcome of grading a class."""

from dataclasses import dataclass, field

from checker.grading.config.deadline import Lateness
from checker.grading.config.scheme import Item, Scheme, total_of
from checker.grading.contests import Standing
from checker.grading.intake.identity import Identity, Origin
from checker.judging.verdict import Status, Verdict
from checker.running.advice import Advice

GRADEBOOK_FILE = "gradebook.sqlite"


@dataclass(frozen=True)
class ManualMark:
    """With no `points` it is only a comment, and the automatic mark stands."""

    points: float | None
    comment: str = ""
    # The group of students through which each was given. Empty if it is this student's own.
    points_from: str = ""
    comment_from: str = ""


@dataclass(frozen=True)
class Mark:
    item: Item
    verdict: Verdict
    manual: ManualMark | None = None

    @property
    def is_by_hand(self) -> bool:
        return self.manual is not None and self.manual.points is not None

    @property
    def awaits_marking(self) -> bool:
        return self.verdict.status is Status.MANUAL and self.item.points > 0 and not self.is_by_hand

    @property
    def automatic_points(self) -> float:
        if self.verdict.status in (Status.PASS, Status.FOLLOW_THROUGH):
            return self.item.points
        return total_of(self.item.outputs.get(name, 0) for name in self.verdict.right_outputs)

    @property
    def points(self) -> float:
        if self.manual is not None and self.manual.points is not None:
            return self.manual.points
        return self.automatic_points

    @property
    def status(self) -> Status:
        if self.is_by_hand:
            return Status.MANUAL
        is_partial = self.verdict.status is Status.WRONG and self.points > 0
        return Status.PARTIAL if is_partial else self.verdict.status


@dataclass(frozen=True)
class StudentResult:
    student: str
    file: str
    marks: list[Mark]
    notes: list[str]
    needs_attention: bool
    advice: Advice
    identity: Identity = field(default_factory=Identity)
    lateness: Lateness = field(default_factory=Lateness)
    handed_in: bool = True

    @property
    def earned(self) -> float:
        """Before any deduction for lateness."""
        return total_of(mark.points for mark in self.marks)

    @property
    def total(self) -> float:
        return total_of([self.earned * (1 - self.lateness.share)])


@dataclass(frozen=True)
class Move:
    """A total before and after a regrade. None is for a student who was not in the class."""

    student: str
    before: float | None
    after: float | None
    reasons: list[str]


@dataclass(frozen=True)
class ClassResults:
    scheme: Scheme
    sandbox: str
    students: list[StudentResult]
    notes: list[str]
    origin: Origin = field(default_factory=Origin)
    leaderboards: dict[str, list[Standing]] = field(default_factory=dict)
    moves: list[Move] = field(default_factory=list)
