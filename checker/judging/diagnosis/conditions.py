"""The answer is right on one kind of case, and on no other."""

from collections.abc import Iterator, Sequence
from itertools import combinations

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


Condition = tuple[Mask, Code, str]


def _of_one_dimension(lengths: dict[str, Array]) -> Iterator[Condition]:
    advice = (
        "With one entry, a product is the same entry by entry or as matrices, and sums, "
        "transposes and the order of factors change nothing: check each of those."
    )
    ones = {name: values == 1 for name, values in lengths.items()}
    # If several sizes are 1 in just the same cases, nothing tells which of them matters.
    for passes in ones.values():
        alike = listed(f"{name} = 1" for name in ones if (ones[name] == passes).all())
        yield passes, Code.ONE_DIMENSION, f"is right only when {alike}. {advice}"
    for first, second in combinations(ones, 2):
        for word, passes in (
            ("and", ones[first] & ones[second]),
            ("or", ones[first] | ones[second]),
        ):
            when = f"{first} = 1 {word} {second} = 1"
            yield passes, Code.ONE_DIMENSION, f"is right only when {when}. {advice}"
    if len(ones) > 2:
        when = f"{listed(ones)} are all 1"
        yield (
            np.all([*ones.values()], axis=0),
            Code.ONE_DIMENSION,
            f"is right only when {when}. {advice}",
        )


def _of_matrices(cases: Sequence[Case]) -> Iterator[Condition]:
    square = {
        name: [case.inputs[name] for case in cases]
        for name in cases[0].inputs
        if all(_is_square_array(case.inputs[name]) for case in cases)
    }
    diagonal = {name: np.array([*map(_is_diagonal, stack)]) for name, stack in square.items()}
    is_large = {name: np.array([x.shape[-1] > 1 for x in stack]) for name, stack in square.items()}
    names = [name for name in square if (diagonal[name] & is_large[name]).sum() >= _MIN_CASES]
    for group in dict.fromkeys([(*names,), *combinations(names, 2), *combinations(names, 1)]):
        if group:
            when = f"{listed(group)} {'are' if len(group) > 1 else 'is'} diagonal"
            advice = (
                "Look for a product, an inverse or a determinant that is taken entry by entry, "
                "or a transpose that is missing."
            )
            passes = np.all([diagonal[name] for name in group], axis=0)
            yield passes, Code.DIAGONAL_ONLY, f"is right only when {when}. {advice}"
    for group in dict.fromkeys([(*names,), *combinations(names, 2), *combinations(names, 1)]):
        if group:
            passes = np.array(
                [_commute([square[name][n] for name in group]) for n in range(len(cases))]
            )
            when = (
                f"{listed(group)} commute"
                if len(group) > 1
                else f"the matrices in {group[0]} commute"
            )
            advice = "In general AB is not BA: check the order of the factors in each product."
            yield passes, Code.COMMUTING_ONLY, f"is right only when {when}. {advice}"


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
            yield passes, Code.EQUAL_SIZES, f"is right only when {when}{also}. {advice}"
    for name, values in lengths.items():
        advice = "Look for an axis that is squeezed away, or a loop that never runs."
        least = values.min()
        yield values > least, Code.SOME_SIZES, f"is wrong only when {name} = {least}. {advice}"
        advice = "Look for a size or an index that is fixed in the code."
        for size in range(max(least, 2), min(values.max(), 4) + 1):
            yield values == size, Code.SOME_SIZES, f"is right only when {name} = {size}. {advice}"
            yield values <= size, Code.SOME_SIZES, f"is right only up to {name} = {size}. {advice}"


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
                yield passes, Code.SOME_INPUTS, f"is right only when {name} {when}. {advice}"


def _is_square_array(value: object) -> bool:
    return isinstance(value, np.ndarray) and value.dtype == float and is_square(value.shape)


def _is_diagonal(array: Array) -> bool:
    return np.count_nonzero(array) == np.count_nonzero(np.diagonal(array, 0, -2, -1))


def _commute(arrays: list[Array]) -> bool:
    matrices = [matrix for array in arrays for matrix in array.reshape(-1, *array.shape[-2:])]
    return all(
        a.shape != b.shape or np.abs(a @ b - b @ a).max() <= 1e-9 * np.abs(a @ b).max()
        for a, b in combinations(matrices, 2)
    )
