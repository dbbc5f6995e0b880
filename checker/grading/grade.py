"""Grades a class: find the submissions, try the sandbox, and judge each student in parallel."""

import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

from checker.errors import UsageError
from checker.grading.assignment import Assignment
from checker.grading.results import ClassResults, Mark, StudentResult
from checker.grading.roll import HandIn, Roll, Sheets, call_roll
from checker.grading.seed import SEED_FILE, kept_seed
from checker.grading.submission import Submission, open_submission
from checker.judging.judge import Judge
from checker.judging.verdict import Status
from checker.model.cases import derived_seed
from checker.running.canaries import find_breaches
from checker.running.launchers import open_launcher, sandbox_method
from checker.running.marking import Marked, Question, mark
from checker.running.process import Launcher
from checker.running.student import StudentCode

# Enough submissions to tell which libraries the class imports.
_PREVIEWED = 4


class NoSandbox(UsageError):
    """The sandbox cannot keep its promise on this machine."""


@dataclass(frozen=True)
class Options:
    workers: int
    sandbox: bool = True
    kernel: str | None = None


def grade_class(
    source: Path,
    assignment: Assignment,
    out: Path,
    options: Options,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> ClassResults:
    method = sandbox_method() if options.sandbox else "none"
    if method is None:
        raise NoSandbox("this system has none")
    if out.resolve() == source.resolve():
        raise UsageError(f"The output folder cannot be the folder of submissions, {source}.")
    with ExitStack() as stack:
        spare = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="checker-")))
        roll = call_roll(source, assignment, Sheets(), [out, assignment.path], spare / "class")
        out.mkdir(mode=0o700, parents=True, exist_ok=True)
        (out / "gradebook.sqlite").touch()
        secrets = [source, out, spare, assignment.path, *assignment.library.roots]
        pool = ThreadPoolExecutor(options.workers)
        stack.callback(pool.shutdown, cancel_futures=True)
        launcher = open_launcher(
            assignment.limits, secrets if options.sandbox else None, options.kernel
        )
        stack.enter_context(closing(launcher))

        grader = _Grader(assignment, roll, launcher, kept_seed(out / SEED_FILE), spare)
        if options.sandbox and (breaches := find_breaches(launcher, _canaries(grader, out))):
            raise NoSandbox("; ".join(breaches))
        futures = [pool.submit(grader.grade, hand_in) for hand_in in roll.hand_ins]
        on_progress(0, len(futures))
        for done, future in enumerate(as_completed(futures), start=1):
            future.result()
            on_progress(done, len(futures))
    return ClassResults(
        assignment.scheme, method, [future.result() for future in futures], roll.notes, roll.origin
    )


class _Grader:
    def __init__(
        self, assignment: Assignment, roll: Roll, launcher: Launcher, seed: int, spare: Path
    ) -> None:
        self.assignment = assignment
        self.roll = roll
        self._launcher = launcher
        self._seed = seed
        self._spare = spare
        self._parts = assignment.part_names
        # The launcher imports these on one core while the course is loaded on another.
        for hand_in in roll.hand_ins[:_PREVIEWED]:
            with tempfile.TemporaryDirectory(dir=spare) as unpacked:
                if program := self._open(hand_in, Path(unpacked)).program:
                    launcher.preload(program.notebook.slow_imports())
        self._questions = [
            Question(Judge(e := assignment.exercise_of(item), e.solved_part(item.name), seed))
            for item in assignment.scheme.items
        ]

    def grade(self, hand_in: HandIn) -> StudentResult:
        with tempfile.TemporaryDirectory(dir=self._spare) as unpacked:
            submission = self._open(hand_in, Path(unpacked))
            marked = self._mark(submission, hand_in.student)
        pairs = zip(marked.verdicts, self.assignment.scheme.items, strict=True)
        return StudentResult(
            hand_in.student,
            submission.file,
            [Mark(item, verdict) for verdict, item in pairs],
            hand_in.notes + submission.notes + marked.notes,
            submission.needs_attention or hand_in.needs_attention,
            marked.advice,
            hand_in.identity,
            hand_in.lateness,
            bool(hand_in.paths),
        )

    def _open(self, hand_in: HandIn, unpacked: Path) -> Submission:
        return open_submission(hand_in, self.roll, self._parts, unpacked)

    def _mark(self, submission: Submission, student: str) -> Marked:
        if submission.program is None:
            cause = " ".join(submission.notes)
            return Marked([q.judge.verdict(Status.UNREADABLE, cause) for q in self._questions], [])
        seed = derived_seed(self._seed, "student", student)
        with StudentCode(self._launcher, submission.program, self._parts, seed) as code:
            return mark(code, lambda _: self._questions)


def _canaries(grader: _Grader, out: Path) -> list[Path]:
    """One real file of each kind that students must not read."""
    exercises = {
        e.root: e for e in map(grader.assignment.exercise_of, grader.assignment.scheme.items)
    }.values()
    handed_in = next(h.paths[0] for h in grader.roll.hand_ins if h.paths)
    inside = [path for path in handed_in.glob("*") if path.is_file()] if handed_in.is_dir() else []
    submissions = [
        path for path in (handed_in, *inside) if path.is_file() and not path.is_symlink()
    ]
    course = [path for e in exercises for path in (e.path, e.reference_path)]
    return [out / SEED_FILE, *submissions[:1], *course]
