"""One answer to one case, read and held against what is right."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from checker.errors import CourseError
from checker.judging.reading import Unusable, fields_of, reader_for
from checker.model.answers import Output, Samples, is_named_tuple
from checker.model.cases import Case
from checker.model.part import Function, Part, call_by_name
from checker.numeric.comparison import Estimate, Mismatch, Tolerance, is_close, same_shape
from checker.numeric.sampling import Deviation
from checker.runtime.calls import WHOLE_ANSWER, Raised, call, describe


@dataclass
class Attempt:
    """`values` holds the outputs that could be read, and `faults` what is wrong with each."""

    values: dict[str, Any] = field(default_factory=dict)
    faults: dict[str, Mismatch] = field(default_factory=dict)
    raised: Raised | None = None
    deviations: list[Deviation] = field(default_factory=list)

    @property
    def is_right(self) -> bool:
        return not self.faults and not self.raised


def run_here(
    function: Function, case: Case, is_own_file: Callable[[str], bool] = lambda _: False
) -> Any:
    """Call a function in this process: its plain answer, or what it `Raised`."""
    with warnings.catch_warnings(action="ignore"):
        try:
            return call(function, list(case.copied_inputs().values()), case.probes)
        except (Exception, SystemExit) as error:
            return describe(error, is_own_file)


def read_answer(part: Part, answer: Any) -> Attempt:
    """Split a plain answer into the part's outputs."""
    if isinstance(answer, Raised):
        return Attempt(raised=answer)
    attempt = Attempt()
    try:
        pieces = split_outputs(part, answer)
    except Unusable as problem:
        forgot = " (is a `return` missing?)" if answer is None else ""
        return Attempt(faults={"": Mismatch(f"the result {problem}{forgot}", answer)})
    for output, piece in zip(part.outputs, pieces, strict=True):
        try:
            attempt.values[output.name] = reader_for(output.annotation)(piece)
        except Unusable as problem:
            attempt.faults[output.name] = Mismatch(f"{output.name} {problem}", piece)
    return attempt


def split_outputs(part: Part, answer: Any) -> list[Any]:
    if part.outputs[0].position == WHOLE_ANSWER:
        return [answer]
    return fields_of(answer, [output.name for output in part.outputs])


def compare(part: Part, attempt: Attempt, expected: dict[str, Any]) -> None:
    """Record a fault for each output that differs from the expected one."""
    for output in part.outputs:
        right = expected[output.name]
        if fault := attempt.faults.get(output.name):
            fault.expected = right
        elif output.name in attempt.values:
            got = attempt.values[output.name]
            if not agrees(got, right, output.tolerance):
                attempt.faults[output.name] = Mismatch(_problem(output, got, right), got, right)
    if fault := attempt.faults.get(""):
        fault.expected = tuple(expected.values())


def hold_to_properties(part: Part, attempt: Attempt, case: Case, tests: list[Function]) -> None:
    """Record the first property that a readable answer lacks."""
    if not attempt.is_right:
        return
    try:
        with np.errstate(all="ignore"):
            answer = _for_verifier(part, attempt, case)
            for test in tests:
                available = case.context | case.copied_inputs() | {"answer": answer}
                attempt.deviations += call_by_name(test, available) or []
    except Mismatch as fault:
        attempt.faults[""] = fault
    except CourseError:
        raise
    except Exception as error:
        # Verifiers index and multiply freely; an answer of the wrong size ends up here.
        got = (
            tuple(attempt.values.values()) if len(part.outputs) > 1 else attempt.values.popitem()[1]
        )
        attempt.faults[""] = Mismatch(f"the result does not fit the inputs ({error})", got)


def agrees(got: Any, expected: Any, tolerance: Tolerance) -> bool:
    """Whether two values of one type are the same, numbers within the tolerance."""
    if isinstance(expected, float | np.ndarray | Estimate):
        return isinstance(got, int | float | np.ndarray) and is_close(got, expected, tolerance)
    if isinstance(expected, dict) and isinstance(got, dict):
        same_keys = got.keys() == expected.keys()
        return same_keys and all(agrees(got[key], expected[key], tolerance) for key in got)
    if isinstance(expected, list | tuple) and isinstance(got, list | tuple):
        pairs = zip(got, expected, strict=False)
        return len(got) == len(expected) and all(agrees(*pair, tolerance) for pair in pairs)
    return not isinstance(got, np.ndarray) and bool(got == expected)


def probe_points(case: Case, output: Output) -> list[Any]:
    """Where a returned function is called: a lone argument as itself, several as a tuple."""
    return [point[0] if len(point) == 1 else point for point in case.probes[output.position]]


def _for_verifier(part: Part, attempt: Attempt, case: Case) -> Any:
    values = [
        Samples(probe_points(case, output), attempt.values[output.name])
        if output.position in case.probes
        else attempt.values[output.name]
        for output in part.outputs
    ]
    returns = part.annotations["return"]
    return returns(*values) if is_named_tuple(returns) else values[0]


def _problem(output: Output, got: Any, right: Any) -> str:
    are_arrays = isinstance(got, np.ndarray) and isinstance(right, np.ndarray)
    if are_arrays and not same_shape(got, right):
        return f"{output.name} has shape {got.shape}, but should have shape {right.shape}"
    return f"{output.name} is wrong"
