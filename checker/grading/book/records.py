"""What the gradebook keeps. A change to these, or to what they hold, is a change of its format."""

from dataclasses import dataclass, field

from checker.grading.book.results import Move
from checker.grading.config.deadline import Lateness
from checker.grading.config.scheme import Scheme
from checker.grading.contests import Entry
from checker.grading.intake.identity import Identity, Origin
from checker.judging.verdict import Verdict
from checker.running.advice import Advice
from checker.running.notebooks import Notebook


@dataclass(frozen=True)
class Basis:
    """The class's seed, and the hashes of all else that decided a verdict."""

    seed: str
    submission: str
    exercise: str
    settings: str


@dataclass(frozen=True)
class Judged:
    basis: Basis
    outcome: Verdict
    entry: Entry | None = None


@dataclass(frozen=True)
class Work:
    """What grading found in one submission. It holds no points, so they can change freely."""

    submission: str
    file: str
    notes: list[str]
    needs_attention: bool
    advice: Advice
    judged: dict[str, Judged]


@dataclass(frozen=True)
class Graded:
    student: str
    # One hash of the submission and all its questions: while it stays, nothing is graded again.
    fingerprint: str
    work: Work
    sources: list[Notebook] = field(default_factory=list)
    attachments: dict[str, tuple[str, bytes]] = field(default_factory=dict)


@dataclass(frozen=True)
class Enrolment:
    """A student as the roll has them, and the folder or file in which they were found."""

    student: str
    source: str
    handed_in: bool
    identity: Identity
    lateness: Lateness
    notes: list[str]
    needs_attention: bool


@dataclass(frozen=True)
class Run:
    """The class and the assignment, as they were at the last run that finished."""

    scheme: Scheme
    sandbox: str
    notes: list[str]
    origin: Origin
    config: str
    courses: list[str]
    moves: list[Move] = field(default_factory=list)


@dataclass(frozen=True)
class ReportedMark:
    points: float
    possible: float
    basis: Basis | None


@dataclass(frozen=True)
class Reported:
    """A student's automatic marks as they were last reported, to tell what a regrade moves."""

    marks: dict[str, ReportedMark]
    deducted: float
