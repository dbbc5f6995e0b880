"""The answer is right on one kind of case, and on no other."""

from collections.abc import Iterator, Sequence
from itertools import combinations, compress

import numpy as np

from checker.judging.diagnosis.codes import Code, Finding
from checker.judging.diagnosis.naming import listed
from checker.judging.diagnosis.series import Mask
from checker.judging.diagnosis.sizes import Sizes
from checker.judging.diagnosis.transforms import is_square
from checker.model.cases import Case
from checker.numeric.arrays import Array

# Which cases pass, as bytes, and what that pattern shows. A sentence lacks its subject.
Patterns = dict[bytes, Finding]
Condition = tuple[Mask, Code, str]

_MIN_CASES = 2


def patterns_of(cases: Sequence[Case], sizes: Sizes) -> Patterns:
    """Where two conditions pick the same cases, the earlier one is named."""
    lengths = {name: np.array(values) for name, values in sizes.items()}
    patterns: Patterns = {}
    for passes, code, sentence in (
        *_of_one_dimension(lengths),
        *_of_matrices(cases),
        *_of_sizes(lengths),
        *_of_numbers(cases),
    ):
        if _MIN_CASES <= passes.sum() <= len(cases) - _MIN_CASES:
            patterns.setdefault(passes.tobytes(), Finding(code, sentence))
    return patterns


def _of_one_dimension(lengths: dict[str, Array]) -> Iterator[Condition]:
    ones = {f"{name} = 1": values == 1 for name, values in lengths.items()}
    # If several sizes are 1 in just the same cases, nothing tells which of them matters.
    found = {listed(n for n in ones if (ones[n] == mask).all()): mask for mask in ones.values()}
    for first, second in combinations(ones, 2):
        found.setdefault(f"{first} and {second}", ones[first] & ones[second])
        found.setdefault(f"{first} or {second}", ones[first] | ones[second])
    if ones:
        found.setdefault(listed(ones), np.all([*ones.values()], axis=0))
    advice = (
        "In one dimension, or with one item, * and @ are the same, and sums, transposes and the "
        "order of factors change nothing: check each of those."
    )
    for when, passes in found.items():
        yield passes, Code.ONE_DIMENSION, f"is right only in the cases where {when}. {advice}"


def _of_matrices(cases: Sequence[Case]) -> Iterator[Condition]:
    square, diagonal = {}, {}
    for name in cases[0].inputs:
        stack = [case.inputs[name] for case in cases]
        if all(map(_is_square_array, stack)):
            mask = np.array([*map(_is_diagonal, stack)])
            if sum(array.shape[-1] > 1 for array in compress(stack, mask)) >= _MIN_CASES:
                square[name], diagonal[name] = stack, mask
    groups = [(*square,), *combinations(square, 2), *combinations(square, 1)] if square else []
    advice = (
        "Look for a product, an inverse or a determinant that is taken entry by entry, or a "
        "transpose that is missing."
    )
    for group in dict.fromkeys(groups):
        when = f"{listed(group)} {'are' if group[1:] else 'is'} diagonal"
        passes = np.all([diagonal[name] for name in group], axis=0)
        yield passes, Code.DIAGONAL_ONLY, f"is right only in the cases where {when}. {advice}"
    advice = "In general AB is not BA: check the order of the factors in each product."
    for group in dict.fromkeys(groups):
        when = f"{listed(group) if group[1:] else f'the matrices in {group[0]}'} commute"
        passes = np.array([*map(_commute, zip(*(square[name] for name in group), strict=True))])
        yield passes, Code.COMMUTING_ONLY, f"is right only in the cases where {when}. {advice}"


def _of_sizes(lengths: dict[str, Array]) -> Iterator[Condition]:
    for (first, ours), (second, theirs) in combinations(lengths.items(), 2):
        advice = "Look for one of those sizes, or its axis, in place of the other."
        when, equal = f"{first} = {second}", ours == theirs
        if (equal & (ours > 1)).sum() < _MIN_CASES:
            continue
        for also, passes in (
            ("", equal),
            (f" or {first} = 1", equal | (ours == 1)),
            (f" or {second} = 1", equal | (theirs == 1)),
            (" or one of them is 1", equal | (ours == 1) | (theirs == 1)),
        ):
            yield (
                passes,
                Code.EQUAL_SIZES,
                f"is right only in the cases where {when}{also}. {advice}",
            )
    for name, values in lengths.items():
        advice = "Look for an axis that is squeezed away, or a loop that never runs."
        least = values.min()
        yield (
            values > least,
            Code.SOME_SIZES,
            f"is wrong only in the cases where {name} = {least}. {advice}",
        )
        advice = "Look for a size or an index that is fixed in the code."
        for size in range(max(least, 2), min(values.max(), 4) + 1):
            yield (
                values == size,
                Code.SOME_SIZES,
                f"is right only in the cases where {name} = {size}. {advice}",
            )
            yield (
                values <= size,
                Code.SOME_SIZES,
                f"is right only in the cases where {name} ≤ {size}. {advice}",
            )


def _of_numbers(cases: Sequence[Case]) -> Iterator[Condition]:
    for name in cases[0].inputs:
        values = [case.inputs[name] for case in cases]
        if not all(isinstance(value, int | float) for value in values):
            continue
        numbers = np.array(values)
        for when, passes in (
            ("is not negative", numbers >= 0),
            ("is not positive", numbers <= 0),
            ("is not 0", numbers != 0),
            ("is 0", numbers == 0),
            ("is 1", numbers == 1),
        ):
            # Among many conditions, one could fit a few cases by chance.
            if min(passes.sum(), (~passes).sum()) > _MIN_CASES:
                advice = f"Check what your formula assumes about {name}."
                yield (
                    passes,
                    Code.SOME_INPUTS,
                    f"is right only in the cases where {name} {when}. {advice}",
                )


def _is_square_array(value: object) -> bool:
    return isinstance(value, np.ndarray) and value.dtype == float and is_square(value.shape)


def _is_diagonal(array: Array) -> bool:
    return bool(np.count_nonzero(array) == np.count_nonzero(np.diagonal(array, 0, -2, -1)))


def _commute(arrays: Sequence[Array]) -> bool:
    matrices = [matrix for array in arrays for matrix in array.reshape(-1, *array.shape[-2:])]
    return all(
        a.shape != b.shape or np.abs(a @ b - b @ a).max() <= 1e-9 * np.abs(a @ b).max()
        for a, b in combinations(matrices, 2)
    )
