"""An array is right but for one factor or one term, which differs between cases or slices."""

from collections.abc import Iterator

import numpy as np

from checker.judging.diagnosis.codes import Code, Finding
from checker.judging.diagnosis.series import MIN_EVIDENCE, Row, Series, Target, distinct
from checker.numeric.arrays import Array

# None is the whole array, and a pair of axes is each matrix of a stack.
Axis = int | tuple[int, int] | None

_RARELY = 0.1


def not_normalised(series: Series) -> Finding | None:
    if series.wrong.all() and distinct(series.got / series.right) == 1:
        return None  # A constant factor says more.
    for axis in series.target.remembered(axes_that_sum_to_one):
        if _is_scaled(series, axis):
            sentence = f"has the right proportions, but is not normalised: {summed(series, axis)}"
            return Finding(Code.NOT_NORMALISED, f"{series.subject} {sentence} should sum to 1.")
    for axis in series.target.remembered(_axes_whose_exp_sums_to_one):
        if _is_shifted(series, axis):
            sentence = (
                f"is not normalised: the exponentials of {summed(series, axis, 'its entries')}"
            )
            return Finding(Code.NOT_NORMALISED, f"{series.subject} {sentence} should sum to 1.")
    return None


def varying(series: Series) -> Finding | None:
    for axis in _axes(series.target):
        if _is_scaled(series, axis):
            sentence = f"has the right proportions{_within(series, axis)}, but the wrong scale."
            advice = "Check the factor that those entries share, such as a normaliser."
            return Finding(Code.VARYING_FACTOR, f"{series.subject} {sentence} {advice}")
        if _is_shifted(series, axis):
            sentence = f"is off by the same amount in every entry{_within(series, axis)}."
            advice = "Check the terms that those entries share."
            return Finding(Code.VARYING_OFFSET, f"{series.subject} {sentence} {advice}")
    return None


def varying_between_cases(series: Series) -> Finding | None:
    """A function is off by a factor or a term in which its argument has no part."""
    target = series.target
    if len(target.rows) <= target.rows[-1].case + 1:
        return None
    whole: Target = target.remembered(_by_case)
    by_case = Series(series.subject, whole, np.split(series.got, whole.starts[1:]))
    if _is_scaled(by_case, None):
        sentence = "is off by a factor that is the same at every point."
        advice = "If it is a density, it is not normalised."
        return Finding(Code.VARYING_FACTOR, f"{series.subject} {sentence} {advice}")
    if _is_shifted(by_case, None):
        sentence = "is off by a term that is the same at every point. Check the constant terms."
        return Finding(Code.VARYING_OFFSET, f"{series.subject} {sentence}")
    return None


def axes_that_sum_to_one(target: Target) -> list[Axis]:
    return _summing_to_one(target, [row.value for row in target.rows])


def summed(series: Series, axis: Axis, whole: str = "it") -> str:
    """The entries that are summed, in words."""
    if axis is None:
        return whole
    if isinstance(axis, tuple):
        return "each matrix"
    if series.target.rows[0].value.ndim == 2:
        return "each column" if axis == 0 else "each row"
    return f"each run along its {'first' if axis == 0 else 'last'} axis"


def _by_case(target: Target) -> Target:
    cases = np.split(target.entries, np.flatnonzero(np.diff(target.case_of)) + 1)
    return Target([Row(n, {}, entries) for n, entries in enumerate(cases)], target.tolerance, {})


def _within(series: Series, axis: Axis) -> str:
    return "" if axis is None else f" within {summed(series, axis)}"


def _axes_whose_exp_sums_to_one(target: Target) -> list[Axis]:
    return _summing_to_one(target, [np.exp(row.value) for row in target.rows])


def _summing_to_one(target: Target, arrays: list[Array]) -> list[Axis]:
    return [
        axis
        for axis in _axes(target)
        if all((np.abs(array.sum(axis) - 1) < 1e-9).all() for array in arrays)
    ]


def _axes(target: Target) -> Iterator[Axis]:
    if target.lengths.max() > 1:
        yield None
        if all(row.value.ndim > 2 for row in target.rows):
            yield (-2, -1)
        if all(row.value.ndim > 1 for row in target.rows):
            yield from (-1, 0)


def _is_scaled(series: Series, axis: Axis) -> bool:
    def rescaled(got: Array, right: Array) -> Array:
        ratio = (got * right).sum(axis, keepdims=True) / (right * right).sum(axis, keepdims=True)
        return np.where(got == right, right, got / ratio)

    out_of_range = 0
    for got, right in _largest_first(series):
        if not series.matches(rescaled(got, right), right):
            # A missing normaliser can be so large or small that nothing is left of the values.
            out_of_range += 1
            is_lost = ((got == 0) | np.isinf(got)).all()
            if not is_lost or out_of_range > _RARELY * len(series.wrong_rows):
                return False
    return _has_evidence(series, axis)


def _is_shifted(series: Series, axis: Axis) -> bool:
    return all(
        series.matches(got - (got - right).mean(axis, keepdims=True), right)
        for got, right in _largest_first(series)
    ) and _has_evidence(series, axis)


def _largest_first(series: Series) -> Iterator[tuple[Array, Array]]:
    for number in reversed(series.wrong_rows):
        yield series.values[number], series.target.rows[number].value


def _has_evidence(series: Series, axis: Axis) -> bool:
    """One entry, or several equal ones, are in proportion to anything."""
    spreads = []
    for _, right in series.pairs(only_wrong=True):
        sizes = np.where(np.abs(right) > 1e-3 * np.abs(right).max(), right, np.nan)
        spreads.append(np.fmin.reduce(sizes, axis) / np.fmax.reduce(sizes, axis))
    ratios = np.concatenate(spreads, axis=None)
    return distinct(ratios[np.isfinite(ratios) & (np.abs(ratios - 1) > 1e-3)]) >= MIN_EVIDENCE
