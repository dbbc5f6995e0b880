"""Gram matrices and the test for positive semidefiniteness."""

from collections.abc import Callable, Iterable
from functools import partial

import numpy as np

from checker.numeric.arrays import Array
from checker.numeric.comparison import DEFAULT_TOLERANCE, Mismatch, is_close, wrong_entries
from checker.numeric.pictures import eigenvalues, heat_map


def gram(features: Callable[[Array], Array], points: Iterable[Array]) -> Array:
    """The inner products of `features` at every pair of points."""
    rows = np.array([features(point) for point in points])
    return np.asarray(rows @ rows.T)


def expect_psd(what: str, matrix: Array) -> None:
    """In a verifier: reject unless `matrix` is symmetric with no eigenvalue below rounding."""
    if matrix.ndim != 2 or len(matrix) != len(matrix.T) or not is_close(matrix, matrix.T):
        sketch = partial(heat_map, what, {"yours": matrix})
        raise Mismatch(f"{what} is not a symmetric matrix", matrix, None, sketch)
    values = np.linalg.eigvalsh(matrix)
    if not values[0] >= -DEFAULT_TOLERANCE.of_largest * np.abs(values).max():
        problem = f"{what} has a negative eigenvalue"
        raise Mismatch(problem, values, None, partial(eigenvalues, problem, {"yours": matrix}))


def expect_same_gram(what: str, got: Array, expected: Array) -> None:
    """As `expect_close`, and shows the eigenvalues too: there a missing feature is a zero."""
    if not is_close(got, expected):
        entries = partial(wrong_entries, what, got, expected)
        spectra = partial(eigenvalues, "Its eigenvalues", {"expected": expected, "yours": got})
        raise Mismatch(f"{what} is wrong", got, expected, entries, spectra)
