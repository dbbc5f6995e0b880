"""Holds a solution against the numeric verifiers."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from checker.errors import CourseError
from checker.judging.attempts import agrees, probe_points, read_answer, run_here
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
    misprints = {slip.name: slip for slip in judge.part.slips if slip.is_misprint}
    for verifier in judge.part.verifiers:
        if verifier.tests_property:  # The judge holds the slips to it too.
            _expect_solution_to_pass(judge)
            covered, misprints = set(range(len(judge.marked))), {}
            continue
        if not (results := dict(_results(judge, verifier, seed))):
            raise CourseError(f"The verifier {verifier.function.__name__} applies to no case.")
        for number, found in results.items():
            case, expected = judge.cases[number], judge.expected[number]
            for output in _disagreements(judge, expected, found):
                inputs = ", ".join(f"{k} = {v}" for k, v in judge.shown_inputs(case).items())
                raise CourseError(
                    f"The verifier {verifier.function.__name__} finds {shown(found[output])} for "
                    f"{output}, and the solution {shown(expected[output])}, at {inputs}."
                )
            for name, slip in list(misprints.items()):
                printed = read_answer(judge.part, run_here(slip.function, case)).values
                if _disagreements(judge, printed, found):
                    del misprints[name]
        covered |= results.keys()
    if misprints:
        raise CourseError(f"No verifier shows that {', '.join(misprints)} is false.")
    return len(covered)


def _expect_solution_to_pass(judge: Judge) -> None:
    if judge.part.solve is None:
        raise CourseError(f"{judge.part.name} has no solution.")
    if not (verdict := judge.judge_function(judge.part.solve)).passed:
        raise CourseError(f"The solution fails. {verdict.message}")


def _results(judge: Judge, verifier: Verifier, seed: int) -> Iterator[tuple[int, dict[str, Any]]]:
    outputs = judge.part.outputs
    for number, (case, _) in enumerate(judge.marked):
        if verifier.when and not call_by_name(verifier.when, case.context | case.inputs):
            continue
        rng = np.random.default_rng(derived_seed(seed, verifier.function.__name__, number))
        answer = call_by_name(verifier.function, {"rng": rng} | case.context | case.copied_inputs())
        pairs = zip(outputs, answer if len(outputs) > 1 else [answer], strict=True)
        yield number, {output.name: _comparable(found, case, output) for output, found in pairs}


def _disagreements(judge: Judge, values: dict[str, Any], found: dict[str, Any]) -> list[str]:
    return [
        output.name
        for output in judge.part.outputs
        if not agrees(values.get(output.name), found[output.name], output.tolerance)
    ]


def _comparable(found: Any, case: Case, output: Output) -> Any:
    if output.position not in case.probes:
        return found
    is_unary = len(case.probes[output.position][0]) == 1
    return np.array([found(p) if is_unary else found(*p) for p in probe_points(case, output)])
