"""Joint tables of two discrete variables, with a row for each y and a column for each x."""

from typing import Annotated

import numpy as np

from checker.model import Array, Dim, distributions

NY, NX = Dim("Ny", max=4), Dim("Nx", max=5)
TABLES = distributions(NY, NX, joint=True)
Table = Annotated[Array, TABLES]

BOOK_TABLE = [
    [0.01, 0.02, 0.03, 0.1, 0.1],
    [0.05, 0.1, 0.05, 0.07, 0.2],
    [0.1, 0.05, 0.03, 0.05, 0.04],
]
SPARSE_TABLE = [[0.5, 0.0, 0.1], [0.0, 0.15, 0.25]]

# Every entry of a drawn table is a whole number of ten-thousandths.
_POPULATION = 10_000


def population(P: Array) -> tuple[Array, Array]:
    """The x and the y index of each member of a population whose frequencies are exactly P."""
    cells = np.repeat(np.arange(P.size), np.rint(P * _POPULATION).astype(int).ravel())
    y, x = np.divmod(cells, P.shape[1])
    return x, y


def frequencies(members: Array, values: int) -> Array:
    return np.array([np.mean(members == value) for value in range(values)])
