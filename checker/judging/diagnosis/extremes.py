"""The answer is right on ordinary cases, and fails on the extreme or the special ones."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from checker.judging.attempts import Attempt
from checker.judging.diagnosis.codes import Code, Finding
from checker.judging.diagnosis.naming import listed
from checker.judging.diagnosis.series import as_numbers
from checker.model.cases import Case
from checker.numeric.arrays import Array

# A case is extreme if it is this many times further out than a typical one that passes.
_FAR = 5.0
# Near the smallest float, digits are lost before the number is.
_LOG_DENORMAL = (-746.0, -708.0)
_MAX_NAMED_EDGES = 3
_ARITHMETIC = ("OverflowError", "ZeroDivisionError", "FloatingPointError")


def is_arithmetic_error(attempt: Attempt) -> bool:
    raised = attempt.raised
    return bool(raised and (raised.kind in _ARITHMETIC or "math domain error" in raised.message))


def underflow(
    cases: Sequence[Case], expected: Sequence[dict[str, Any]], attempts: Sequence[Attempt]
) -> Finding | None:
    failing = np.array([not attempt.is_right for attempt in attempts])
    if 2 * failing.sum() > len(attempts):
        return None
    failures = [attempt for attempt in attempts if not attempt.is_right]
    if not any(map(_has_collapsed, failures)):
        return None
    if not all(_has_collapsed(attempt) or _is_denormal(attempt) for attempt in failures):
        return None
    reach = np.array(
        [_reach(case.inputs, right) for case, right in zip(cases, expected, strict=True)]
    )
    if not (reach[failing] > _FAR * np.median(reach[~failing], axis=0)).any(axis=1).all():
        return None
    return Finding(
        Code.UNDERFLOW,
        "It is right on ordinary inputs, but on extreme ones it gives 0, ∞ or NaN: something on "
        "the way underflows or overflows. Work with logarithms, or take out the largest term "
        "before exp.",
    )


def edge_case(cases: Sequence[Case], attempts: Sequence[Attempt]) -> Finding | None:
    labels = [case.label for case, tried in zip(cases, attempts, strict=True) if not tried.is_right]
    if not all(labels) or len(labels) > _MAX_NAMED_EDGES or all(case.label for case in cases):
        return None
    sentence = f"It is right on every random case, and fails only on {listed(labels)}."
    return Finding(Code.EDGE_CASE, f"{sentence} Follow your code through that input.")


def _has_collapsed(attempt: Attempt) -> bool:
    if attempt.raised:
        return is_arithmetic_error(attempt)
    for fault in attempt.faults.values():
        got = _entries(fault.got)
        if np.isnan(got).any():
            return True
        right = _entries(fault.expected)
        if got.shape == right.shape:
            lost = (np.isinf(got) & np.isfinite(right)) | ((got == 0) & (right != 0))
            if lost.any():
                return True
    return False


def _is_denormal(attempt: Attempt) -> bool:
    low, high = _LOG_DENORMAL
    sizes = np.abs(_entries([fault.expected for fault in attempt.faults.values()]))
    return bool((((-high < sizes) & (sizes < -low)) | ((sizes > 0) & (np.log(sizes) < high))).any())


def _reach(inputs: dict[str, Any], expected: dict[str, Any]) -> list[float]:
    """How many inputs there are, and how large and how small they and the answer get."""
    entries = _entries(inputs)
    reach = [float(entries.size)]
    for numbers in (*map(_entries, inputs.values()), _entries(expected)):
        sizes = np.abs(numbers[np.isfinite(numbers) & (numbers != 0)])
        reach += [sizes.max(), 1 / sizes.max()] if sizes.size else [0.0, 0.0]
    return reach


def _entries(value: Any) -> Array:
    if isinstance(value, dict):
        value = [*value.values()]
    if isinstance(value, list | tuple):
        return np.concatenate([np.empty(0), *map(_entries, value)])
    numbers = as_numbers(value, value)
    return np.empty(0) if numbers is None else numbers.ravel()
