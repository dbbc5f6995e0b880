"""The numbers are in the wrong places, or there are too many or too few of them."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import combinations

import numpy as np

from checker.judging.diagnosis.codes import Code, Finding
from checker.judging.diagnosis.series import MIN_EVIDENCE, Series, Target, distinct
from checker.numeric.arrays import Array
from checker.numeric.comparison import is_close


def transposed(subject: str, target: Target, values: Sequence[Array]) -> Finding | None:
    axes = min(row.value.ndim for row in target.rows)
    for pair in combinations(range(axes), 2):
        if _throughout(target, values, partial(_with_axes_swapped, pair)):
            what = "is the transpose of what it should be"
            if axes > 2:
                what = f"has its axes {pair[0]} and {pair[1]} exchanged"
            return Finding(Code.TRANSPOSE, f"{subject} {what}. Check which index is which.")
    return None


def reordered(series: Series) -> Finding | None:
    if series.evidence < MIN_EVIDENCE or not series.target.has_layout:
        return None
    if not all(
        series.matches(np.sort(got, axis=None), np.sort(right, axis=None))
        for got, right in series.pairs(only_wrong=True)
    ):
        return None
    if found := transposed(series.subject, series.target, series.values):
        return found
    axes = min(row.value.ndim for row in series.target.rows)
    is_reversed = any(
        all(series.matches(np.flip(got, axis), right) for got, right in series.pairs())
        for axis in range(axes)
    )
    order = "reverse" if is_reversed else "the wrong"
    return Finding(Code.ORDER, f"{series.subject} has the right numbers, in {order} order.")


def misshapen(subject: str, target: Target, values: Sequence[Array]) -> Finding | None:
    """For an answer whose shape is wrong in some case."""
    if not target.has_layout:
        return None
    if found := transposed(subject, target, values):
        return found
    if _throughout(target, values, lambda got, right: (got.ravel(), right.ravel())):
        sentence = "has the right numbers in the wrong shape. Compare its shape with the statement."
        return Finding(Code.SHAPE, f"{subject} {sentence}")
    if _throughout(target, values, lambda got, right: (got, _diagonal(right))):
        sentence = "is only the diagonal of the matrix that it should be."
        return Finding(Code.SHAPE, f"{subject} {sentence}")
    if _throughout(target, values, lambda got, right: (_diagonal(got), right)):
        sentence = "is a whole matrix, of which only the diagonal is wanted."
        return Finding(Code.SHAPE, f"{subject} {sentence}")
    for axis in (None, 0, -1):
        for word, reduce in (("sum", np.sum), ("mean", np.mean)):
            if found := _reduced(subject, target, values, word, reduce, axis):
                return found
    return _shape_in_sizes(subject, target, values)


def _shape_in_sizes(subject: str, target: Target, values: Sequence[Array]) -> Finding | None:
    """Both shapes in the stub's own letters."""
    pairs = [(got, row.value) for got, row in zip(values, target.rows, strict=True)]
    if len(pairs) < MIN_EVIDENCE:
        return None
    ours = _spelled(target, [got.shape for got, _ in pairs])
    right = _spelled(target, [right.shape for _, right in pairs])
    if not ours or not right:
        return None
    advice = "Check which axis each sum or product runs over."
    return Finding(
        Code.SHAPE, f"{subject} has shape {ours}, but should have shape {right}. {advice}"
    )


def _spelled(target: Target, shapes: list[tuple[int, ...]]) -> str | None:
    if len({len(shape) for shape in shapes}) > 1:
        return None
    names = {
        tuple(sizes[row.case] + more for row in target.rows): name + suffix
        for more, suffix in ((1, " + 1"), (-1, " − 1"), (0, ""))
        for name, sizes in target.sizes.items()
    }
    axes = [
        str(lengths[0]) if len(set(lengths)) == 1 else names.get(lengths, "")
        for lengths in zip(*shapes, strict=True)
    ]
    return f"({', '.join(axes)}{',' if len(axes) == 1 else ''})" if all(axes) else None


def _reduced(
    subject: str,
    target: Target,
    values: Sequence[Array],
    word: str,
    reduce: Callable[..., Array],
    axis: int | None,
) -> Finding | None:
    def reduced(array: Array) -> Array:
        return reduce(np.atleast_1d(array), axis=axis) if array.size else array

    if _throughout(target, values, lambda got, right: (reduced(got), right)):
        sentence = f"has the right terms, but their {word} is still to be taken."
        return Finding(Code.NOT_SUMMED, f"{subject} {sentence}")
    if _throughout(target, values, lambda got, right: (got, reduced(right))):
        sentence = f"is the {word} of values that should be returned one by one."
        return Finding(Code.SUMMED, f"{subject} {sentence}")
    return None


def _throughout(
    target: Target, values: Sequence[Array], sides: Callable[[Array, Array], tuple[Array, Array]]
) -> bool:
    """Whether the two sides agree in every row. The last rows are the largest, and tell most."""
    compared = []
    for got, row in zip(reversed(values), reversed(target.rows), strict=True):
        ours, right = sides(got, row.value)
        if not is_close(ours, right, target.tolerance):
            return False
        compared.append(right)
    return distinct(np.concatenate(compared, axis=None)) >= MIN_EVIDENCE


def _with_axes_swapped(pair: tuple[int, int], got: Array, right: Array) -> tuple[Array, Array]:
    return got, right.swapaxes(*pair)


def _diagonal(array: Array) -> Array:
    return np.diagonal(array) if array.ndim == 2 and len(array) == len(array.T) else array
