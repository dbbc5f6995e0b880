"""Gram matrices and the test for positive semidefiniteness."""

from collections.abc import Callable, Iterable

import numpy as np

from checker.numeric.arrays import Array
from checker.numeric.comparison import DEFAULT_TOLERANCE, Mismatch, is_close


def gram(features: Callable[[Array], Array], points: Iterable[Array]) -> Array:
    """The inner products of `features` at every pair of points."""
    rows = np.array([features(point) for point in points])
    return np.asarray(rows @ rows.T)


def expect_psd(what: str, matrix: Array) -> None:
    """In a verifier: reject unless `matrix` is symmetric with no eigenvalue below rounding."""
    if matrix.ndim != 2 or len(matrix) != len(matrix.T) or not is_close(matrix, matrix.T):
        raise Mismatch(f"{what} is not a symmetric matrix", matrix)
    eigenvalues = np.linalg.eigvalsh(matrix)
    if not eigenvalues[0] >= -DEFAULT_TOLERANCE.of_largest * np.abs(eigenvalues).max():
        raise Mismatch(f"{what} has a negative eigenvalue", eigenvalues)
