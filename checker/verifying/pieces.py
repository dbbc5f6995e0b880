"""Checks of a part's statement, cases and slips."""

import re
from dataclasses import replace
from typing import Any

import numpy as np

from checker.errors import CourseError
from checker.judging.attempts import agrees, read_answer, run_here
from checker.judging.judge import Judge
from checker.judging.verdict import Status
from checker.model.draws import CONTINUOUS, Inputs
from checker.model.stubs import STUB_IMPORTS, stub_source
from checker.running.requests import Calls

MIN_SLIPS = 2
# Some thousands of roundings: more than any sensible spelling of a formula commits.
_ROUNDING = 1e-12


def check_statement(judge: Judge) -> None:
    """The statement names every input and output, the inputs can be sent, and the stub fails."""
    part, exercise = judge.part, judge.exercise
    if not part.statement or not exercise.title:
        raise CourseError("The file needs a docstring with a title, and the part one of its own.")
    words = set(re.findall(r"\w+", f"{exercise.statement} {part.statement}"))
    outputs = [output.name for output in part.outputs if len(part.outputs) > 1]
    if unnamed := [name for name in (*part.signature, *outputs) if name not in words]:
        raise CourseError(f"The statement never mentions {', '.join(unnamed)}.")
    for name, inputs in part.parameters.items():
        if not all(_is_as_described(case.inputs[name], inputs) for case, _ in judge.marked):
            raise CourseError(
                f"In some case, {name} is not what the stub says: {inputs.description}."
            )
    Calls(part.name, ((list(case.inputs.values()), case.probes) for case in judge.cases))
    namespace: dict[str, Any] = {}
    exec(f"{STUB_IMPORTS}\n{stub_source(part)}", namespace)
    if judge.judge_function(namespace[part.name]).status is not Status.MISSING:
        raise CourseError("The stub does not count as missing.")


def _is_as_described(value: Any, inputs: Inputs) -> bool:
    if inputs.kind == "covariance" and "positive definite" in inputs.description:
        eigenvalues = np.linalg.eigvalsh(value)
        return bool(np.all(eigenvalues[..., 0] > _ROUNDING * eigenvalues[..., -1]))
    says_positive = inputs.kind == "positive" and inputs.description.startswith("positive")
    return not says_positive or bool(np.all(np.greater(value, 0)))


def check_cases(judge: Judge) -> None:
    """No case is so ill-conditioned that rounding could fail a right answer."""
    part, rng = judge.part, np.random.default_rng(0)
    if part.solve is None or any(verifier.tests_property for verifier in part.verifiers):
        return

    def nudged(name: str, value: Any) -> Any:
        if part.parameters[name].kind not in CONTINUOUS:
            return value
        noise = rng.uniform(-_ROUNDING, _ROUNDING, np.shape(value))
        noise = (
            (noise + np.swapaxes(noise, -2, -1)) / 2
            if part.parameters[name].kind == "covariance"
            else noise
        )
        # Whole numbers are exact, and are often edges, such as a probability of 1.
        moved = np.where(value == np.round(value), value, value * (1 + noise))
        return moved if np.ndim(value) else float(moved)

    for case, expected in judge.marked:
        nearby = replace(case, inputs={name: nudged(name, x) for name, x in case.inputs.items()})
        values = read_answer(part, run_here(part.solve, nearby)).values
        for output in part.outputs:
            if not agrees(values.get(output.name), expected[output.name], output.tolerance):
                raise CourseError(
                    f"Rounding alone can move {output.name} past the tolerance, "
                    f"at {judge.shown_inputs(case)}."
                )


def check_slips(judge: Judge) -> None:
    """Each slip fails, and is told its own sentence."""
    if len(judge.part.slips) < MIN_SLIPS:
        raise CourseError(f"There must be at least {MIN_SLIPS} slips.")
    for slip in judge.part.slips:
        if not slip.sentence:
            raise CourseError(f"The slip {slip.name} needs a docstring for the student.")
        verdict = judge.judge_function(slip.function)
        if verdict.passed:
            raise CourseError(f"The slip {slip.name} passes.")
        if verdict.slip != slip.name:
            taken_for = f"is taken for {verdict.slip}" if verdict.slip else "is not recognised"
            raise CourseError(f"The slip {slip.name} {taken_for}. {verdict.message}")
