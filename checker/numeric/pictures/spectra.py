"""The eigenvalues of symmetric matrices."""

from collections.abc import Sequence

import numpy as np

from checker.numeric.arrays import Array
from checker.numeric.pictures.charts import plot, series
from checker.numeric.pictures.kinds import Plot, Role, Series

_MAX_SIZE = 32
_ROUNDING = 1e-9


def eigenvalues(
    title: str, matrices: dict[Role, Array], also: Sequence[Series] = ()
) -> Plot | None:
    """Largest first, with a ring round each of the student's that is negative."""
    drawn, negative = [], np.empty((2, 0))
    for role, matrix in matrices.items():
        if (values := _spectrum(matrix)) is None:
            return None
        ranks = np.arange(1, len(values) + 1)
        drawn.append(
            series("eigenvalue" if role == "given" else role, role, "points", ranks, values)
        )
        if role == "yours":
            negative = np.array([ranks, values])[:, values < 0]
    return plot(
        title,
        ("largest first", "eigenvalue"),
        [*drawn, *also],
        ringed=(negative[0], negative[1]),
        ring_label="negative",
        x_counts=True,
    )


def indefinite(name: str, got: Array, expected: Array) -> Plot | None:
    """Only where a positive semidefinite matrix is expected, and this one is not."""
    yours, target = _spectrum(got), _spectrum(expected)
    if yours is None or target is None or not yours[-1] < 0 <= target[-1]:
        return None
    title = f"{name} has a negative eigenvalue, and the expected matrix has none"
    return eigenvalues(title, {"expected": expected, "yours": got})


def _spectrum(matrix: Array) -> Array | None:
    if matrix.ndim != 2 or not 2 <= len(matrix) == len(matrix.T) <= _MAX_SIZE:
        return None
    if not np.abs(matrix - matrix.T).max() <= 1e-6 * np.abs(matrix).max() < np.inf:
        return None
    values = np.linalg.eigvalsh(matrix)[::-1]
    return np.where(np.abs(values) > _ROUNDING * np.abs(values).max(), values, 0.0)
