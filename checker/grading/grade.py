"""Grades a class: call the roll, grade what has changed, and report from the gradebook."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field, replace
from importlib.util import find_spec
from itertools import islice
from pathlib import Path

from filelock import FileLock, Timeout

from checker.errors import UsageError
from checker.grading import fingerprints
from checker.grading.book.enrolment import enrol, refuse_another_assignment
from checker.grading.book.gradebook import Gradebook, open_gradebook
from checker.grading.book.moves import as_reported, moves_between
from checker.grading.book.records import Basis, Reported, Run
from checker.grading.book.results import GRADEBOOK_FILE, ClassResults
from checker.grading.config.assignment import Assignment
from checker.grading.config.scheme import Kind
from checker.grading.config.sheets import Sheets
from checker.grading.examiner import Examiner, Examining, Paper
from checker.grading.grader import Grader, Job, slow_imports
from checker.grading.intake.roll import Roll, call_roll
from checker.grading.seed import SEED_FILE, class_seed, released_seed_path
from checker.grading.workers import finished_in_batches
from checker.running.fork import preload_ahead

Progress = Callable[[int, int], None]


@dataclass(frozen=True)
class Options:
    workers: int
    sandbox: bool = True
    kernel: str | None = None
    sheets: Sheets = field(default_factory=Sheets)
    seed: Path | None = None
    scheduler: str | None = None
    force: bool = False


def grade_class[Report](
    source: Path,
    assignment: Assignment,
    out: Path,
    options: Options,
    report: Callable[[Gradebook, Path], Report],
    on_progress: Progress = lambda done, total: None,
) -> tuple[ClassResults, Report]:
    """Marks count as reported, for the next run to compare with, once `report` has returned."""
    _refuse_overlaps(source, assignment, out)
    own = [out, assignment.path, released_seed_path(assignment.path), *assignment.data.values()]
    own += [options.seed] if options.seed else []
    with ExitStack() as stack:
        spare = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="checker-")))
        roll = call_roll(source, assignment, options.sheets, own, spare / "class")
        modules = slow_imports(roll, assignment.part_names, spare)
        preload_ahead(modules)
        book = stack.enter_context(_own_gradebook(out))
        last_run = book.last_run()
        submissions = {h.student: fingerprints.of_hand_in(h, roll) for h in roll.hand_ins}
        refuse_another_assignment(book, assignment.scheme, submissions, out)
        has_contest = any(item.contest for item in assignment.scheme.items)
        seed = class_seed(assignment.path, out, options.seed, book.seed(), has_contest)
        sandbox = last_run.sandbox if last_run else ""
        jobs = _jobs(assignment, roll, submissions, seed, options, book)
        if jobs or not sandbox:
            private = _private_files(assignment, out, options)
            secrets = [source, spare, *own, *private, *assignment.library.roots]
            with closing(_examiner(assignment, seed, options, secrets)) as examiner:
                grader = Grader(assignment, roll, examiner, seed, spare)
                examiner.prepare(modules, [*private, *islice(_files_of(roll), 1)])
                _require_ranked_parts(grader, assignment)
                _work_through(jobs, grader, examiner, book, on_progress)
                sandbox = examiner.sandbox
        results, reported = _concluded(book, assignment, roll, source, sandbox)
        written = report(book, out)
        book.note_reported(reported)
    return results, written


def _concluded(
    book: Gradebook, assignment: Assignment, roll: Roll, source: Path, sandbox: str
) -> tuple[ClassResults, dict[str, Reported]]:
    enrolled, notes, origin = enrol(roll, source, book)
    config, courses = str(assignment.path.resolve()), [*map(str, assignment.library.roots[:-1])]
    book.finish(Run(assignment.scheme, sandbox, notes, origin, config, courses), enrolled)
    results = book.results()
    reported = as_reported(results, book.work())
    book.note_moves(moves := moves_between(book.reported(), reported, results))
    return replace(results, moves=moves), reported


def _private_files(assignment: Assignment, out: Path, options: Options) -> list[Path]:
    seeds = [out / SEED_FILE, released_seed_path(assignment.path), *filter(None, [options.seed])]
    return [*seeds, out / GRADEBOOK_FILE, *options.sheets.paths, *assignment.sheets.paths]


def _refuse_overlaps(source: Path, assignment: Assignment, out: Path) -> None:
    if out.resolve() == source.resolve():
        raise UsageError(f"The output folder cannot be the folder of submissions, {source}.")
    private = [out.resolve(), source.resolve()]
    if private[1] == assignment.path.resolve().parent:
        private.pop()  # The data has to lie in it.
    for path in assignment.data.values():
        if any(map(path.resolve().is_relative_to, private)):
            raise UsageError(f"{path} is students' work or marks, so it cannot be `data`.")


@contextmanager
def _own_gradebook(out: Path) -> Iterator[Gradebook]:
    out.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        lock = FileLock(out / ".grading.lock").acquire(blocking=False)
    except Timeout:
        raise UsageError(f"Another `checker grade` is writing to {out}.") from None
    with lock, open_gradebook(out, create=True) as book:
        yield book


def _jobs(
    assignment: Assignment,
    roll: Roll,
    submissions: dict[str, str],
    seed: int,
    options: Options,
    book: Gradebook,
) -> list[Job]:
    """One for each hand-in whose verdicts the gradebook does not hold already."""
    items = assignment.scheme.items
    exercises = {item.exercise: assignment.exercise_of(item) for item in items if item.exercise}
    hashes = {name: fingerprints.of_exercise(exercise) for name, exercise in exercises.items()}
    questions = {item.name: hashes.get(item.exercise, item.file) for item in items}
    settings = fingerprints.of_settings(assignment, options.sandbox, options.kernel)
    paper = fingerprints.digest(seed, settings, questions)
    done, jobs = {} if options.force else book.fingerprints(), []
    for hand_in in (hand_in for hand_in in roll.hand_ins if hand_in.paths):
        who, submission = hand_in.student, submissions[hand_in.student]
        if done.get(who) != (fingerprint := fingerprints.digest(paper, submission)):
            bases = {
                name: Basis(f"{seed:032x}", submission, exercise, settings)
                for name, exercise in questions.items()
            }
            earlier = book.work(who)[who] if who in done else None
            jobs.append(Job(hand_in, submission, fingerprint, bases, earlier))
    return jobs


def _examiner(
    assignment: Assignment, seed: int, options: Options, secrets: Sequence[Path]
) -> Examining:
    items = assignment.scheme.of_kind(Kind.PART)
    parts = [(assignment.exercise_of(item), item.name) for item in items]
    paper = Paper(parts, seed, assignment.limits, assignment.data, options.sandbox, options.kernel)
    if not options.scheduler:
        return Examiner(paper, secrets, options.workers)
    if not find_spec("distributed"):
        raise UsageError("--scheduler needs Dask. Install it with: pip install distributed")
    from checker.grading.cluster.client import Cluster

    return Cluster(options.scheduler, paper, secrets)


def _files_of(roll: Roll) -> Iterator[Path]:
    tops = (top for hand_in in roll.hand_ins for top in hand_in.paths)
    paths = (path for top in tops for path in (top, *top.glob("*")))
    return (path for path in paths if path.is_file() and not path.is_symlink())


def _require_ranked_parts(grader: Grader, assignment: Assignment) -> None:
    scorers = grader.scorers  # Made here, before any worker needs them.
    for item in assignment.scheme.of_kind(Kind.PRIZE):
        required = scorers[item.contest].requires
        if required and required not in assignment.part_names:
            raise UsageError(
                f"{item.contest} ranks only those who pass {required}, "
                f"which {assignment.path} does not ask for."
            )


def _work_through(
    jobs: list[Job],
    grader: Grader,
    examiner: Examining,
    book: Gradebook,
    on_progress: Progress,
) -> None:
    done = 0
    on_progress(done, len(jobs))
    with finished_in_batches(grader.grade, jobs, examiner.capacity, examiner.close) as batches:
        for batch in batches:
            book.save(batch)
            on_progress(done := done + len(batch), len(jobs))
