"""Two points fix the maximum-margin plane.

With y(x) = wᵀx + b and labels t_n = +1 or −1, the maximum-margin classifier solves

    minimise ½‖w‖² over w and b, subject to t_n y(x_n) ≥ 1 for every n.

Its Lagrangian is ½‖w‖² − ∑_n a_n (t_n y(x_n) − 1), with multipliers a_n ≥ 0. Show that one point
from each class determines w and b, in any dimension D, and that the two multipliers are equal.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np

from checker.model import Array, Dim, Draw, Scale, part, positives, rounded, vectors
from exercises.prml.ch07.svm import solve_primal

D = Dim("D", max=5)
UNIT = Scale()


def _at_another_distance(draw: Draw) -> Any:
    """Clearly nearer to the origin than x_pos, or further, so that b is not 0."""
    ratio = draw(positives(0.3, 0.7) if draw.number % 2 else positives(1.4, 3.0))
    direction = draw.rng.normal(size=draw(D))
    return rounded(direction / np.linalg.norm(direction) * ratio * np.linalg.norm(draw["x_pos"]))


Positive = Annotated[Array, vectors(D, scale=UNIT)]
Negative = Annotated[Array, vectors(D).drawn_by(_at_another_distance)]


class Plane(NamedTuple):
    w: Array
    b: float
    a: float


@part
def two_point_svm(x_pos: Positive, x_neg: Negative) -> Plane:
    """Return (w, b, a) for the point x_pos of class +1 and a different point x_neg of class −1.

    The points and w have shape (D,). The number a is the multiplier that both points share.
    """


two_point_svm.case("a pair in the plane", x_pos=[3, 1], x_neg=[1, 0])
two_point_svm.case("a pair in twenty dimensions", D=20)


@two_point_svm.verifier
def by_optimiser(x_pos: Array, x_neg: Array) -> Plane:
    w, b, a, _ = solve_primal(np.array([x_pos, x_neg]), np.array([1.0, -1.0]))
    return Plane(w, b, a[0])
