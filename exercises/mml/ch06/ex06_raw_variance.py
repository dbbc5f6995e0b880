"""The variance from raw moments.

The variance of a random variable x is E[(x − E[x])²], which seems to need two passes: one for the
mean and one for the deviations. Show that the raw moments m1 = E[x] and m2 = E[x²] are enough.
"""

from typing import Annotated, Any

import numpy as np

from checker.model import Array, Dim, Draw, Scale, distributions, part, positives, reals, vectors

VALUES, UNIT = Dim("N", min=2, max=5), Scale()


def variable(draw: Draw) -> dict[str, Any]:
    """Its values are well apart, so that the variance does not drown in rounding."""
    x = (draw(reals(-4, 2)) + np.cumsum(draw(vectors(VALUES, 0.5, 2)))) * draw(UNIT)
    p = draw(distributions(VALUES))
    return {"x": x, "p": p, "m1": p @ x, "m2": p @ x**2}


Mean = Annotated[float, reals().taken_from(variable, "m1")]
MeanSquare = Annotated[float, positives().taken_from(variable, "m2")]


@part
def variance_from_moments(m1: Mean, m2: MeanSquare) -> float:
    """Return the variance. It may be 0, and any units may be used."""


variance_from_moments.case(
    "a constant", variable={"x": np.array([3.0]), "p": np.array([1.0]), "m1": 3, "m2": 9}
)


@variance_from_moments.verifier
def by_deviations(x: Array, p: Array) -> float:
    return float(np.average((x - np.average(x, weights=p)) ** 2, weights=p))
