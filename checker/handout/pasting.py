"""Whether a course's helper, once handed out, would serve as an answer."""

import inspect
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from checker.errors import CourseError
from checker.judging.attempts import run_here
from checker.judging.judge import Judge
from checker.model.course import Exercise
from checker.model.helpers import with_all_helpers
from checker.model.part import Function, Part
from checker.time_limit import holds_within

_SECONDS = 5


def answered_by(helper: Function, judges: Iterable[Judge]) -> str | None:
    """A part that the helper passes, given the inputs in order or by name."""
    for judge in judges:
        for pasted in (helper, _by_name(helper, judge.part)):
            if _passes(pasted, judge):
                return judge.part.name
    return None


def _passes(function: Function, judge: Judge) -> bool:
    """One case settles most. On inputs that it was not written for, a helper may never end."""
    case, expected = judge.marked[-1]
    is_hopeful = holds_within(
        judge.part.seconds or _SECONDS,
        lambda: judge.attempt(run_here(function, case), case, expected).is_right,
    )
    return is_hopeful and judge.accepts(function)


def _by_name(helper: Function, part: Part) -> Function:
    def pasted(*arguments: Any) -> Any:
        given = dict(zip(part.signature, arguments, strict=True))
        return helper(**{n: given[n] for n in inspect.signature(helper).parameters if n in given})

    return pasted


def makings_of_answers(exercises: Iterable[Exercise]) -> dict[Function, str]:
    """Each function with which a solution or a verifier computes an answer, and that part."""
    makings: dict[Function, str] = {}
    for exercise in exercises:
        # An exercise that is still being written need not hold up this handout.
        with suppress(CourseError):
            for part in exercise.solved_parts():
                computing = (v.function for v in part.verifiers if not v.tests_property)
                for function in filter(None, (part.solve, *computing)):
                    makings |= dict.fromkeys(with_all_helpers(function), part.name)
    return makings
