"""What stops an assignment from being handed out."""

import sys
from collections.abc import Sequence
from pathlib import Path

from checker.errors import CourseError, UsageError
from checker.grading.config.assignment import Assignment
from checker.grading.seed import SEED_FILE, released_seed_path
from checker.handout.installation import Installation
from checker.judging.judge import Judge
from checker.model.course import BUNDLED, Exercise, Library
from checker.verifying.pieces import check_cases
from checker.verifying.verifiers import count_verified_cases


def expect_no_secrets_in(out: Path, assignment: Assignment) -> None:
    folder = out.resolve()
    sides = [
        root / side for root in assignment.library.roots for side in ("exercises", "reference")
    ]
    if any(map(folder.is_relative_to, sides)):
        raise UsageError(f"{out} lies among the course's files. Choose another --out.")
    ours = [released_seed_path(assignment.path).resolve(), *sides]
    secrets = [path for path in ours if path.is_relative_to(folder)]
    for secret in secrets or [*out.rglob(SEED_FILE), *out.rglob("*.seed")]:
        raise UsageError(f"Students would get {secret} with {out}. Choose another --out.")


def expect_unique_names(names: Sequence[str], library: Library) -> None:
    """Self-checking finds a part by its name alone, in any course that the student has."""
    courses = [Library([root]).exercises for root in library.roots]
    for name in names:
        paths = {e.path: None for course in courses for e in course if name in e.part_names}
        if len(paths) > 1:
            raise UsageError(
                f"Two parts are called {name}, in {' and in '.join(map(str, paths))}, so a "
                "student's `check` could take the wrong one. Rename yours."
            )


def expect_to_be_shipped(exercises: Sequence[Exercise], installation: Installation) -> None:
    """Call it once they are loaded. The wheel leaves out what was added to the bundled course."""
    loaded = [getattr(module, "__file__", None) for module in [*sys.modules.values()]]
    used = [*(e.path for e in exercises), *(Path(file) for file in loaded if isinstance(file, str))]
    shipped = set(installation.files.values())
    for path in used:
        is_bundled = any(path.is_relative_to(BUNDLED / side) for side in ("exercises", "reference"))
        if is_bundled and path not in shipped:
            raise UsageError(
                f"{path} was added to the bundled course, whose solutions are public. Keep your "
                "exercises in a course of your own: `checker init FOLDER` makes one."
            )


def expect_a_right_solution(judge: Judge, seed: int) -> None:
    """Derivations and slips move no mark, so they are left to `verify`."""
    try:
        check_cases(judge)
        count_verified_cases(judge, seed)
    except Exception as error:
        cause = error if isinstance(error, CourseError) else judge.exercise.explain(error)
        raise CourseError(
            f"{judge.part.name} is not fit to hand out. {cause} "
            f"Mend it until `checker verify {judge.exercise.id}` passes."
        ) from error
