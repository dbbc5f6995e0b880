"""Holds a solution against the numeric verifiers."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from checker.errors import CourseError
from checker.judging.attempts import agrees, probe_points
from checker.judging.judge import Judge
from checker.judging.wording import shown
from checker.model.answers import Output
from checker.model.cases import Case, derived_seed
from checker.model.part import Verifier, call_by_name


def count_verified_cases(judge: Judge, seed: int) -> int:
    """Run each verifier wherever it applies, and count the cases that some verifier covers."""
    if not judge.part.verifiers:
        raise CourseError("There is no verifier.")
    covered: set[int] = set()
    for verifier in judge.part.verifiers:
        numbers = set(_run(judge, verifier, seed))
        if not numbers:
            raise CourseError(f"The verifier {verifier.function.__name__} applies to no case.")
        covered |= numbers
    return len(covered)


def _run(judge: Judge, verifier: Verifier, seed: int) -> Iterator[int]:
    name, outputs = verifier.function.__name__, judge.part.outputs
    for number, (case, expected) in enumerate(zip(judge.cases, judge.expected, strict=True)):
        if verifier.tests_property:
            yield number  # The judge tested the solution with it already.
            continue
        if verifier.when and not call_by_name(verifier.when, case.context | case.inputs):
            continue
        rng = np.random.default_rng(derived_seed(seed, name, number))
        answer = call_by_name(verifier.function, {"rng": rng} | case.context | case.copied_inputs())
        for output, found in zip(outputs, answer if len(outputs) > 1 else [answer], strict=True):
            found = _comparable(found, case, output)
            if not agrees(expected[output.name], found, output.tolerance):
                inputs = ", ".join(f"{k} = {v}" for k, v in judge.shown_inputs(case).items())
                raise CourseError(
                    f"The verifier {name} finds {shown(found)} for {output.name}, and the "
                    f"solution {shown(expected[output.name])}, at {inputs}."
                )
        yield number


def _comparable(found: Any, case: Case, output: Output) -> Any:
    if output.position not in case.probes:
        return found
    is_unary = len(case.probes[output.position][0]) == 1
    return np.array([found(p) if is_unary else found(*p) for p in probe_points(case, output)])
