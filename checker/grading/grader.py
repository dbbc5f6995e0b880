"""Grades one hand-in: its parts, its contest entries, and the files to be marked by hand."""

import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import cached_property
from itertools import islice
from pathlib import Path, PurePosixPath

from checker.grading.book.records import Basis, Graded, Judged, Work
from checker.grading.config.assignment import Assignment
from checker.grading.config.scheme import Item, Kind
from checker.grading.contests import Scorer
from checker.grading.examiner import Examining
from checker.grading.intake.roll import HandIn, Roll
from checker.grading.intake.submission import Submission, open_submission
from checker.judging.verdict import Status, Verdict
from checker.running.limits import MEGABYTE
from checker.running.marking import Marked
from checker.running.notebooks import Notebook, Unreadable, read_notebook

MAX_ATTACHMENT_BYTES = 50 * MEGABYTE
_MAX_SCRIPTS = 20
_PREVIEWED = 4
_WITHHELD = "Cells that load the contest's data were not run. That costs no marks."


@dataclass(frozen=True)
class Job:
    hand_in: HandIn
    submission: str
    fingerprint: str
    bases: dict[str, Basis]
    earlier: Work | None = None


class Grader:
    def __init__(
        self, assignment: Assignment, roll: Roll, examiner: Examining, seed: int, spare: Path
    ) -> None:
        self._assignment = assignment
        self._roll = roll
        self._examiner = examiner
        self._seed = seed
        self._spare = spare

    @cached_property
    def scorers(self) -> dict[str, Scorer]:
        contests = {item.contest: item for item in self._assignment.scheme.items if item.contest}
        return {
            name: Scorer(self._assignment.exercise_of(item), name, self._seed)
            for name, item in contests.items()
        }

    def grade(self, job: Job) -> Graded:
        scheme = self._assignment.scheme
        with tempfile.TemporaryDirectory(dir=self._spare) as unpacked:
            submission = open_submission(
                job.hand_in, self._roll, self._assignment.part_names, Path(unpacked)
            )
            marked = self._mark(job, submission)
            entries = {name: s.enter(submission.files) for name, s in self.scorers.items()}
            for entry in entries.values():
                if entry.verdict.status is Status.UNREADABLE:
                    submission.flag(entry.verdict.summary)
            attachments = {
                item.name: file
                for item in scheme.of_kind(Kind.MANUAL)
                if item.file and (file := _attachment(item, submission))
            }
            sources = _sources(submission)
        judged = {v.part: Judged(job.bases[v.part], v) for v in marked.verdicts}
        for item in scheme.of_kind(Kind.ENTRY, Kind.PRIZE):
            entry = entries[item.contest]
            judged[item.name] = Judged(job.bases[item.name], entry.verdict, entry)
        for item in scheme.of_kind(Kind.MANUAL):
            verdict = Verdict("", item.name, Status.MANUAL, "It is marked by hand.")
            judged[item.name] = Judged(job.bases[item.name], verdict)
        notes = submission.notes + marked.notes
        work = Work(
            job.submission,
            submission.file,
            notes,
            submission.needs_attention,
            marked.advice,
            judged,
        )
        return Graded(job.hand_in.student, job.fingerprint, work, sources, attachments)

    def _mark(self, job: Job, submission: Submission) -> Marked:
        parts = self._assignment.scheme.of_kind(Kind.PART)
        if submission.program is None or not parts:
            unread = Verdict("", "", Status.UNREADABLE, " ".join(submission.notes))
            return Marked([replace(unread, exercise=i.exercise, part=i.name) for i in parts], [])
        # Training for a contest takes minutes, which would leave no time for the parts.
        withheld = {name for scorer in self.scorers.values() for name in scorer.data_files}
        files = {n: p for n, p in submission.program.files.items() if Path(n).name not in withheld}
        program, known = (
            replace(submission.program, files=files),
            _still_right(job, submission.file),
        )
        marked = self._examiner.mark(
            job.hand_in.identity.group or job.hand_in.student, program, known
        )
        notes = (_WITHHELD if any(n in note for n in withheld) else note for note in marked.notes)
        return replace(marked, notes=list(dict.fromkeys(notes)))


def slow_imports(roll: Roll, parts: Sequence[str], spare: Path) -> list[str]:
    """The libraries that the class seems to use."""
    modules: list[str] = []
    for hand_in in islice((each for each in roll.hand_ins if each.paths), _PREVIEWED):
        with tempfile.TemporaryDirectory(dir=spare) as unpacked:
            program = open_submission(hand_in, roll, parts, Path(unpacked)).program
        modules += program.notebook.slow_imports() if program else []
    return list(dict.fromkeys(modules))


def _still_right(job: Job, file: str) -> Mapping[str, Verdict]:
    """Failures are judged again, since their follow-through credit depends on the other parts."""
    earlier = job.earlier.judged if job.earlier and job.earlier.file == file else {}
    return {
        name: judged.outcome
        for name, judged in earlier.items()
        if judged.outcome.passed and judged.basis == job.bases.get(name)
    }


def _attachment(item: Item, submission: Submission) -> tuple[str, bytes] | None:
    """The file of that name or, as students rename files, one with its ending."""
    for pattern in (item.file.lower(), f"*{PurePosixPath(item.file).suffix.lower() or '/'}"):
        names = [
            name for name in submission.files if fnmatchcase(f"/{name.lower()}", f"*/{pattern}")
        ]
        if not names:
            continue
        name = min(names, key=lambda name: (name.count("/"), name))
        if len(names) > 1:
            submission.notes.append(f"{name} is shown for {item.name}, of {len(names)} such files.")
        with suppress(PermissionError):
            if submission.files[name].stat().st_size <= MAX_ATTACHMENT_BYTES:
                return name, submission.files[name].read_bytes()
        submission.flag(f"{name} is closed or too large to show, so open it yourself.")
        return None
    submission.notes.append(f"{item.file} was not handed in.")
    return None


def _sources(submission: Submission) -> list[Notebook]:
    if submission.program is None:
        return []
    sources = [submission.program.notebook]
    scripts = [path for name, path in submission.program.files.items() if name.endswith(".py")]
    for path in scripts[:_MAX_SCRIPTS]:
        with suppress(Unreadable):
            sources.append(read_notebook(path))
    return sources
