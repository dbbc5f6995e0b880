"""Online K-means from Robbins–Monro.

K-means has the prototypes μ_k, the rows of mu, of shape (K, D). A point x, of shape (D,), adds
the term min_k ‖x − μ_k‖² to its cost. The Robbins–Monro procedure seeks a root of the cost's
gradient from one point at a time: it steps against the gradient of that point's term. Derive
the online update [9.5]. No tested x is equally near to two prototypes.
"""

from typing import Annotated, Any

import numpy as np

from checker.model import Array, Draw, Scale, matrices, part, probabilities, rounded, vectors
from checker.numeric import gradient
from exercises.prml.ch09.mixtures import D, K
from exercises.prml.ch09.prototypes import squared_distances, without_ties

UNIT = Scale()


def arrival(draw: Draw) -> dict[str, Any]:
    (x,), mu = without_ties(draw, 1)
    unit = draw(UNIT)
    return {"x": rounded(x * unit), "mu": rounded(mu * unit), "unit": unit}


Prototypes = Annotated[Array, matrices(K, D).taken_from(arrival, "mu")]
Point = Annotated[Array, vectors(D).taken_from(arrival, "x")]


@part
def point_gradient(mu: Prototypes, x: Point) -> Array:
    """Return the gradient of x's term with respect to mu, in the shape of mu."""


@point_gradient.verifier
def by_differences(mu: Array, x: Array, unit: float) -> Array:
    return gradient(lambda moved: squared_distances(x, moved).min(), mu, step=unit / 100)


@part
def online_step(mu: Prototypes, x: Point, eta: Annotated[float, probabilities()]) -> Array:
    """Return all the prototypes after a step of eta/2 times that gradient, downhill."""


online_step.case("the first point that a prototype wins", eta=1)


@online_step.verifier
def by_descending(mu: Array, x: Array, eta: float, unit: float) -> Array:
    return np.asarray(mu - eta / 2 * by_differences(mu, x, unit))
