"""Lines up a student's values with the right ones, for one output or one property."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from checker.judging.attempts import Attempt
from checker.judging.diagnosis.extremes import is_arithmetic_error
from checker.judging.diagnosis.series import Row, Target, as_numbers, has_layout
from checker.judging.diagnosis.sizes import Sizes
from checker.judging.diagnosis.values import Values
from checker.model.answers import Output
from checker.model.cases import Case
from checker.model.part import Part
from checker.numeric.arrays import Array
from checker.numeric.comparison import DEFAULT_TOLERANCE

_WRONG = " is wrong"
# An answer with this many times too many entries has nothing in common with the right one.
_TOO_MANY = 1_000
# A property that holds leaves no values behind. This one stands for both, being special to no rule.
_EQUAL = 1.2345


def subject_of(part: Part, output: Output, is_function: bool) -> str:
    if len(part.outputs) > 1:
        return f"The value of {output.name}" if is_function else f"Your {output.name}"
    return "The returned function" if is_function and part.varied is None else "The result"


def target_of(
    part: Part,
    output: Output,
    marked: Sequence[tuple[Case, dict[str, Any]]],
    sizes: Sizes,
) -> Target | None:
    rows = []
    for number, (case, expected) in enumerate(marked):
        if (value := as_numbers(expected[output.name], expected[output.name])) is None:
            return None
        if output.position in case.probes and not isinstance(expected[output.name], np.ndarray):
            return None
        if output.position not in case.probes:
            rows.append(Row(number, case.inputs, value))
            continue
        for point, at_point in zip(case.probes[output.position], value, strict=True):
            arguments = dict(zip(_argument_names(part, len(point)), point, strict=True))
            rows.append(Row(number, case.inputs | arguments, np.asarray(at_point)))
    rows = [row for row in rows if row.value.size]
    is_laid_out = all(has_layout(expected[output.name]) for _, expected in marked)
    return Target(rows, output.tolerance, sizes, is_laid_out) if rows else None


def values_of_output(
    subject: str,
    output: Output,
    target: Target,
    marked: Sequence[tuple[Case, dict[str, Any]]],
    attempts: Sequence[Attempt],
) -> Values | None:
    values: list[Array] = []
    for (case, expected), attempt in zip(marked, attempts, strict=True):
        right = expected[output.name]
        got = _numbers_of(attempt, output.name, right)
        if got is None or got.size > _TOO_MANY * len(target.entries):
            return None
        if not math.prod(_shape_of(right)):
            if got.size:
                return None
        elif output.position in case.probes:
            values += map(np.asarray, np.atleast_1d(got))
        else:
            values.append(got)
    return Values(subject, target, values) if len(values) == len(target.rows) else None


def values_of_property(
    cases: Sequence[Case], attempts: Sequence[Attempt], sizes: Sizes
) -> Values | None:
    """Every failure must be the same comparison, of something computed from the answer."""
    faults = [attempt.faults.get("") for attempt in attempts]
    problems = {
        f.problem if f else "" for f, a in zip(faults, attempts, strict=True) if not a.is_right
    }
    if len(problems) > 1 or not (problem := problems.pop()).endswith(_WRONG):
        return None
    compared = [fault.expected for fault in faults if fault]
    equal = np.full((1,) * getattr(compared[0], "ndim", 0), _EQUAL)
    rows, values = [], []
    for number, (case, fault) in enumerate(zip(cases, faults, strict=True)):
        right = as_numbers(fault.expected, fault.expected) if fault else equal
        got = as_numbers(fault.got, fault.expected) if fault else equal
        if got is None or right is None or not right.size:
            return None
        rows.append(Row(number, case.inputs, right))
        values.append(got)
    target = Target(rows, DEFAULT_TOLERANCE, sizes, all(map(has_layout, compared)))
    return Values(problem.removesuffix(_WRONG), target, values)


def _numbers_of(attempt: Attempt, name: str, right: Any) -> Array | None:
    if name in attempt.values:
        return as_numbers(attempt.values[name], right)
    fault = attempt.faults.get(name)
    if is_arithmetic_error(attempt) or (fault and fault.problem.endswith("NaN")):
        got = as_numbers(fault.got, right) if fault else None
        return np.full(_shape_of(right), np.nan) if got is None else got
    return None


def _shape_of(right: Any) -> tuple[int, ...]:
    numbers = as_numbers(right, right)
    return () if numbers is None else numbers.shape


def _argument_names(part: Part, count: int) -> list[str]:
    if part.varied is not None:
        return [[*part.signature][part.varied]]
    return ["its argument"] if count == 1 else [f"its argument {n + 1}" for n in range(count)]
