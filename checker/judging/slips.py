"""Recognises a known wrong answer by its values."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import Any

import numpy as np

from checker.judging.attempts import Attempt, agrees
from checker.numeric.comparison import DEFAULT_TOLERANCE


class _Result(Enum):
    RIGHT = auto()
    # An exception, NaN or an overflow: which one depends on the spelling, not on the mistake.
    BROKEN = auto()


def likeness(student: Sequence[Attempt], slip: Sequence[Attempt], outputs: list[str]) -> float:
    """0 unless the slip explains a wrong output throughout; 1 if it explains them all.

    Outputs are matched one by one, since a mistake in one may or may not spread to the others.
    """
    explained = wrong = 0
    for name in outputs:
        pairs = [(_result(a, name), _result(b, name)) for a, b in zip(student, slip, strict=True)]
        wrong += any(ours is not _Result.RIGHT or its is not _Result.RIGHT for ours, its in pairs)
        explained += _explains(pairs)
    return explained / wrong if wrong else 0.0


def _explains(pairs: list[tuple[Any, Any]]) -> bool:
    failures = [pair for pair in pairs if pair[0] is not _Result.RIGHT]
    if not failures or not _same(*failures[0]):
        return False
    if all(ours is _Result.BROKEN for ours, _ in pairs):
        return False
    # A student who made the slip may well be fragile on edge cases too.
    return all(
        _same(ours, its)
        or ours is _Result.BROKEN
        or (its is _Result.BROKEN and ours is not _Result.RIGHT)
        for ours, its in pairs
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
    overflowed = isinstance(value, float | np.ndarray) and not np.isfinite(value).all()
    return _Result.BROKEN if overflowed else value
