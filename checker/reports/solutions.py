"""An exercise's worked solution, as text."""

import inspect

from checker.errors import CourseError
from checker.model.cases import fresh_seed
from checker.model.course import Exercise
from checker.proof.printing import derivation_text
from checker.proof.proof import ProofError
from checker.verifying.derivation import DerivedResult


def solution_text(exercise: Exercise) -> str:
    sections = []
    for part in exercise.solved_parts():
        try:
            proof = DerivedResult(part, fresh_seed()).proof
        except (ProofError, CourseError) as problem:
            raise CourseError(f"{exercise.id}, {part.name}: {problem}") from None
        sections += [f"── {part.name} ──", derivation_text(proof)]
        if part.solve:
            sections.append(_with_helpers(part.solve, {}))
    return "\n\n".join(sections)


def _with_helpers(function: object, sources: dict[object, str]) -> str:
    """The source of a function, after that of the course's functions that it calls."""
    if inspect.isfunction(function) and function not in sources:
        sources[function] = ""
        course = function.__module__.partition(".")[0]
        named = [function.__globals__.get(name) for name in function.__code__.co_names]
        for helper in (*named, *(function.__defaults__ or ())):
            if inspect.isfunction(helper) and helper.__module__.startswith(course):
                _with_helpers(helper, sources)
        source = inspect.getsource(function)
        sources[function] = source[source.index("def ") :].rstrip()
    return "\n\n".join(reversed(sources.values()))
