"""Marginals and conditionals of a table.

Two discrete variables have the joint distribution P, an array of shape (Ny, Nx) with a row for
each value of y and a column for each value of x:

    P[j, i] = p(x = x_i, y = y_j).

Indices start at 0. Entries may be 0, but no row or column is all 0. Do not round your results.
"""

from typing import Annotated, NamedTuple

from checker.model import Array, indices, part
from exercises.mml.ch06.tables import (
    BOOK_TABLE,
    NX,
    NY,
    SPARSE_TABLE,
    Table,
    frequencies,
    population,
)

Row = Annotated[int, indices(NY)]
Column = Annotated[int, indices(NX)]


class Marginals(NamedTuple):
    p_x: Array
    p_y: Array


@part
def marginals(P: Table) -> Marginals:
    """Return (p_x, p_y): the distribution of x, of shape (Nx,), and that of y, of shape (Ny,)."""


marginals.case("the book's table", P=BOOK_TABLE)
marginals.case("a table with zeros", P=SPARSE_TABLE)


@marginals.verifier
def by_counting(P: Table) -> Marginals:
    x, y = population(P)
    return Marginals(frequencies(x, P.shape[1]), frequencies(y, len(P)))


@part
def conditional_x(P: Table, j: Row) -> Array:
    """Return the distribution of x given that y = y_j, with shape (Nx,)."""


conditional_x.case("the book's table", P=BOOK_TABLE, j=0)
conditional_x.case("a table with zeros", P=SPARSE_TABLE, j=1)


@conditional_x.verifier
def by_counting_among_one_y(P: Table, j: Row) -> Array:
    x, y = population(P)
    return frequencies(x[y == j], P.shape[1])


@part
def conditional_y(P: Table, i: Column) -> Array:
    """Return the distribution of y given that x = x_i, with shape (Ny,)."""


conditional_y.case("the book's table", P=BOOK_TABLE, i=2)
conditional_y.case("a table with zeros", P=SPARSE_TABLE, i=0)


@conditional_y.verifier
def by_counting_among_one_x(P: Table, i: Column) -> Array:
    x, y = population(P)
    return frequencies(y[x == i], len(P))
