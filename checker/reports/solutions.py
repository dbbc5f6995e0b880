"""An exercise's worked solution, as text."""

import inspect
from types import FunctionType

from checker.errors import CourseError, UsageError
from checker.model.cases import fresh_seed
from checker.model.contest import Contest
from checker.model.course import Exercise
from checker.model.helpers import with_helpers
from checker.model.part import Part
from checker.proof.proof import ProofError
from checker.verifying.derivation import DerivedResult


def solution_text(exercise: Exercise) -> str:
    if any(part.stored or part.unchecked for part in exercise.parts):
        raise UsageError(f"{exercise.id} comes from a handout, which holds no solutions.")
    sections = []
    for part in exercise.solved_parts():
        try:
            proof = DerivedResult(part, fresh_seed()).proof
        except (ProofError, CourseError) as problem:
            raise CourseError(f"{exercise.id}, {part.name}: {problem}") from None
        sections += [f"── {part.name} ──", str(proof), solution_source(part)]
    for contest in exercise.solved_contests():
        sections += [f"── {contest.name} ──", solution_source(contest)]
    return "\n\n".join(sections)


def solution_source(solved: Part | Contest) -> str:
    """The solution, after the course's functions that it calls."""
    named = (f for f in reversed(with_helpers(solved.solve)) if f.__name__ != "<lambda>")
    return "\n\n".join(dict.fromkeys(map(_definition, named)))


def _definition(function: FunctionType) -> str:
    """A method is shown as its whole class, and a function without its decorators."""
    owner = function.__globals__.get(function.__qualname__.partition(".")[0])
    if isinstance(owner, type):
        return inspect.getsource(owner).rstrip()
    text = inspect.getsource(function)
    return text[text.index("def ") :].rstrip()
