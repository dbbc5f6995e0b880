"""Recognises a known wrong answer by its values."""

import math
from collections.abc import Sequence
from enum import Enum, auto
from typing import Any

import numpy as np

from checker.judging.attempts import Attempt, agrees
from checker.model.answers import Output
from checker.numeric.comparison import DEFAULT_TOLERANCE


class _Result(Enum):
    RIGHT = auto()
    # An exception, NaN or an overflow: which one depends on the spelling, not on the mistake.
    BROKEN = auto()


# For each output, what came of each case: a `_Result`, or the wrong value.
Results = list[list[Any]]


def results_of(attempts: Sequence[Attempt], outputs: Sequence[Output]) -> Results:
    return [[_result(attempt, output.name) for attempt in attempts] for output in outputs]


def likeness(student: Results, slip: Results) -> float:
    """0 unless the slip explains a wrong output throughout; 1 if it explains them all.

    Outputs are matched one by one, since a mistake in one may or may not spread to the others.
    """
    if not (explained := sum(map(_explains, student, slip))):
        return 0.0
    both = (ours + its for ours, its in zip(student, slip, strict=True))
    return explained / sum(any(result is not _Result.RIGHT for result in each) for each in both)


def _explains(student: list[Any], slip: list[Any]) -> bool:
    first = next((n for n, ours in enumerate(student) if ours is not _Result.RIGHT), None)
    if first is None or not _same(student[first], slip[first]):
        return False
    if all(ours is _Result.BROKEN for ours in student):
        return False
    # A student who made the slip may well be fragile on edge cases too.
    return all(
        _same(ours, its)
        or ours is _Result.BROKEN
        or (its is _Result.BROKEN and ours is not _Result.RIGHT)
        for ours, its in zip(student, slip, strict=True)
    )


def _same(ours: Any, its: Any) -> bool:
    if isinstance(ours, _Result) or isinstance(its, _Result):
        return ours is its
    return agrees(ours, its, DEFAULT_TOLERANCE)


def _result(attempt: Attempt, name: str) -> Any:
    fault = attempt.faults.get(name) or attempt.faults.get("")
    if attempt.raised or (fault and name not in attempt.values):
        return _Result.BROKEN
    if fault is None:
        return _Result.RIGHT
    # A property's failure shows what matters in a witness, such as its Gram matrix.
    value = attempt.values[name] if fault.got is None else fault.got
    if isinstance(value, float):
        return value if math.isfinite(value) else _Result.BROKEN
    overflowed = isinstance(value, np.ndarray) and not np.isfinite(value).all()
    return _Result.BROKEN if overflowed else value
