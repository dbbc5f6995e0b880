"""No formula links the answer to the right one, but every failure has something in common."""

import numpy as np

from checker.judging.diagnosis.codes import Code, Finding
from checker.judging.diagnosis.proportions import axes_that_sum_to_one, summed
from checker.judging.diagnosis.series import MIN_EVIDENCE, Series, Target, distinct
from checker.judging.diagnosis.transforms import is_square
from checker.numeric.arrays import Array

_CLOSE = 1e-3
# Fewer cases than this could all err on one side, or all be positive, by chance.
_MANY_CASES = 12


def imprecise(series: Series) -> Finding | None:
    largest = np.maximum.reduceat(np.abs(series.right), series.target.starts)[series.target.row_of]
    error = np.abs(series.got - series.right) / largest
    if len(series.wrong_rows) < MIN_EVIDENCE or not (error[series.wrong] < _CLOSE).all():
        return None
    sentence = "is right to about three digits or more, but not close enough."
    advice = "Look for rounding, a rounded constant, an added epsilon, or a loop that stops early."
    return Finding(Code.IMPRECISE, f"{series.subject} {sentence} {advice}")


def impossible_value(series: Series) -> Finding | None:
    """In every failing case the answer lacks a property that every right answer has."""
    if series.wrong_rows[1:] and series.in_every_failing_case(~np.isfinite(series.got)):
        sentence = "is infinite or undefined in every failing case."
        advice = "Look for a division by zero, or the log or root of a number that is not positive."
        return Finding(Code.IMPOSSIBLE_VALUE, f"{series.subject} {sentence} {advice}")
    if len(series.target.rows) < _MANY_CASES or series.evidence < MIN_EVIDENCE:
        return None
    if lack := _lacking_property(series):
        return Finding(Code.IMPOSSIBLE_VALUE, f"{series.subject} {lack}.")
    return None


def direction(series: Series) -> Finding | None:
    if distinct(series.target.case_of[series.wrong].astype(float)) < _MANY_CASES:
        return None
    got, right = series.got[series.wrong], series.right[series.wrong]
    for side, holds in (("large", got > right), ("small", got < right)):
        if holds.all():
            sentence = f"is too {side} wherever it is wrong."
            advice = "Ask which term or factor could push it that way."
            return Finding(Code.DIRECTION, f"{series.subject} {sentence} {advice}")
    return None


def _lacking_property(series: Series) -> str | None:
    got, right, target = series.got, series.right, series.target
    wrong = [got for got, _ in series.pairs(only_wrong=True)]
    if not np.isfinite(got[series.wrong]).all():
        return None
    for axis in target.remembered(axes_that_sum_to_one):
        if all((np.abs(array.sum(axis) - 1) > _CLOSE).any() for array in wrong):
            return f"is no distribution: {summed(series, axis)} should sum to 1, and does not"
    if target.remembered(_is_symmetric) and not any(map(_symmetric, wrong)):
        return "should be symmetric, and is not. Check the order of the factors, and the transposes"
    if (right >= 0).all() and series.in_every_failing_case(got < 0):
        return (
            "goes below zero in every failing case, and the right answer in none. Check the signs"
        )
    if (right <= 0).all() and series.in_every_failing_case(got > 0):
        return (
            "goes above zero in every failing case, and the right answer in none. Check the signs"
        )
    if ((right >= 0) & (right <= 1)).all() and series.in_every_failing_case((got > 1) | (got < 0)):
        return "leaves the range from 0 to 1 in every failing case, and the right answer in none"
    if target.remembered(_is_semidefinite) and not any(map(_semidefinite, wrong)):
        return "should be positive semi-definite, and is not. Check the signs of its terms"
    return None


def _is_symmetric(target: Target) -> bool:
    arrays = [row.value for row in target.rows]
    are_square = all(is_square(array.shape) for array in arrays)
    return are_square and all(map(_symmetric, arrays))


def _is_semidefinite(target: Target) -> bool:
    return target.remembered(_is_symmetric) and all(_semidefinite(r.value) for r in target.rows)


def _symmetric(array: Array) -> bool:
    return bool(np.abs(array - array.swapaxes(-1, -2)).max() <= 1e-6 * np.abs(array).max())


def _semidefinite(array: Array) -> bool:
    if not np.isfinite(array).all():
        return False
    eigenvalues = np.linalg.eigvalsh(array + array.swapaxes(-1, -2))
    return bool(eigenvalues.min() >= -1e-6 * np.abs(eigenvalues).max())
