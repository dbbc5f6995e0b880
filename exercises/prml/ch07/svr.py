"""Support vector regression [7.53–7.56]: solved problems, and its primal as defined."""

from typing import Any

import numpy as np

from checker.model import Array, Dim, Draw, matrices, positives, reals, rounded
from exercises.prml.ch07.quadratic_programme import minimise_quadratic

M = Dim("M", max=3)
COSTS = positives(0.2, 5.0)
HALF_WIDTHS = positives(0.1, 1.0)


def solved_regression(draw: Draw, sides: Array) -> dict[str, Any]:
    """A problem whose first points lie above (1), inside (0) or below (−1) the optimal tube.

    It is built backwards from the Karush–Kuhn–Tucker conditions. Further points balance the
    multipliers, and the last two, on opposite edges of the tube, make the bias unique.
    """
    C, eps = draw(COSTS), draw(HALF_WIDTHS)
    sides = np.r_[sides, np.full(abs(int(sides.sum())), -np.sign(sides.sum()))]
    # Distances from the tube's edge are even in the logarithm, so that many points are near it.
    outside = sides * (1 + 2 * 100 ** -draw.rng.random(len(sides)))
    inside = draw.rng.choice([-1, 1], len(sides)) * (1 - 50 ** -draw.rng.random(len(sides)))
    residuals = np.r_[rounded(eps * np.where(sides == 0, inside, outside)), eps, -eps]
    share = draw(reals(0.2, 0.8))
    pull = C * np.r_[sides, share, -share]
    on_edge = draw(matrices(1, M, 0.3, 1.0))
    Phi = np.vstack([draw(matrices(len(sides), M, -1.0, 1.0)), on_edge, -on_edge])
    t = Phi @ (Phi.T @ pull) + draw(reals()) + residuals
    a, a_hat = np.maximum(pull, 0), np.maximum(-pull, 0)
    return {"Phi": Phi, "t": t, "C": C, "eps": eps, "a": a, "a_hat": a_hat, "r": residuals}


def primal_multipliers(Phi: Array, t: Array, eps: float, C: float) -> tuple[Array, Array]:
    """The multipliers of [7.53] and [7.54], from minimising [7.55] over (w, b, ξ, ξ̂)."""
    count, dimension = Phi.shape
    y, slacks = np.c_[Phi, np.ones(count)], np.eye(2 * count)
    constraints = np.block([[np.r_[y, -y], slacks], [np.zeros((2 * count, dimension + 1)), slacks]])
    low = np.r_[t - eps, -t - eps, np.zeros(2 * count)]
    H = np.diag(np.r_[np.ones(dimension), np.zeros(1 + 2 * count)])
    costs = np.r_[np.zeros(dimension + 1), np.full(2 * count, C)]
    multipliers = minimise_quadratic(H, costs, constraints, low).multipliers
    return multipliers[:count], multipliers[count : 2 * count]
