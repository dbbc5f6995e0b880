"""The parts under `starter:`, which are handed out solved."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

from checker.errors import CourseError
from checker.handout import pasting
from checker.handout.excerpts import Entangled, Excerpt
from checker.judging.judge import Judge
from checker.model.stubs import docstring_of

# What the notebook's own first cells define, but for numpy.
_TAKEN = ("check", "sys", "Callable")


def given_sources(
    given: Mapping[str, Judge], graded: Mapping[str, Judge], all_parts: Iterable[str]
) -> dict[str, str]:
    """A cell for each, in order. Where one uses a graded part, it calls the student's."""
    solutions = {j.part.solve: name for name, j in {**given, **graded}.items() if j.part.solve}
    excerpt = Excerpt([*_TAKEN, *all_parts], solutions)
    sources = {}
    for name, judge in given.items():
        assert judge.part.solve
        earlier = len(excerpt.helpers)
        try:
            sources[name] = excerpt.add(judge.part.solve, name, docstring_of(judge.part))
        except Entangled as problem:
            raise _refusal(name, f"its solution {problem}") from None
        if "checker" in excerpt.imported:
            raise _refusal(name, "its solution uses `checker`, which is absent in grading")
        for helper in excerpt.helpers[earlier:]:
            if answered := pasting.answered_by(helper, graded.values()):
                raise _refusal(name, f"its helper {helper.__name__} is an answer to {answered}")
    _expect_to_pass(sources, given, graded)
    return sources


def _expect_to_pass(
    sources: dict[str, str], given: Mapping[str, Judge], graded: Mapping[str, Judge]
) -> None:
    namespace: dict[str, Any] = {"__name__": __name__}
    namespace |= {name: partial(_as_a_student, j.part.solve) for name, j in graded.items()}
    for source in sources.values():
        exec(source, namespace)
    for name, judge in given.items():
        if not (verdict := judge.judge_function(namespace[name])).passed:
            raise _refusal(name, f"away from its course, its solution fails. {verdict.message}")


def _as_a_student(solution: Any, *arguments: Any, **keywords: Any) -> Any:
    """A student's outputs have no names."""
    answer = solution(*arguments, **keywords)
    return tuple(answer) if isinstance(answer, tuple) else answer


def _refusal(name: str, reason: str) -> CourseError:
    return CourseError(f"{name} cannot be starter code: {reason.rstrip('.')}.")
