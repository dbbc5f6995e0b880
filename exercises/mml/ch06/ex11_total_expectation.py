"""The law of total expectation.

x takes the values xs[0], …, xs[Nx − 1], and y takes Ny values, each with a positive probability.
Their joint distribution P has shape (Ny, Nx), with P[j, i] = p(x = xs[i], y = y_j). Entries may
be 0.

Show that the mean of x can be found from its conditional means, without the table.
"""

from typing import Annotated, Any

import numpy as np

from checker.model import Array, Draw, Tolerance, distributions, part, vectors
from exercises.mml.ch06.tables import BOOK_TABLE, NX, NY, SPARSE_TABLE, TABLES, Table, population

VALUES = vectors(NX, -3, 6)
MAY_BE_ZERO = Tolerance(absolute=1e-12)
Values = Annotated[Array, VALUES]


@part
def conditional_means(P: Table, xs: Values) -> Annotated[Array, MAY_BE_ZERO]:
    """Return E[x | y = y_j] for each j, with shape (Ny,)."""


conditional_means.case(
    "the table of the chapter's first exercise", P=BOOK_TABLE, xs=[1, 2, 3, 4, 5]
)
conditional_means.case("a table with zeros", P=SPARSE_TABLE)


@conditional_means.verifier
def by_averaging_each_group(P: Table, xs: Values) -> Array:
    x, y = population(P)
    return np.array([xs[x[y == j]].mean() for j in range(len(P))])


def hidden_table(draw: Draw) -> dict[str, Any]:
    P, xs = draw(TABLES), draw(VALUES)
    return {"P": P, "xs": xs, "p_y": P.sum(axis=1), "cond_means": by_averaging_each_group(P, xs)}


Marginal = Annotated[Array, distributions(NY).taken_from(hidden_table, "p_y")]
ConditionalMeans = Annotated[Array, vectors(NY).taken_from(hidden_table, "cond_means")]


@part
def total_expectation(p_y: Marginal, cond_means: ConditionalMeans) -> Annotated[float, MAY_BE_ZERO]:
    """Return E[x], from p_y[j] = p(y = y_j) and cond_means[j] = E[x | y = y_j]."""


@total_expectation.verifier
def by_averaging_everyone(P: Table, xs: Values) -> float:
    return float(xs[population(P)[0]].mean())
