"""The hard-margin classifier [7.1–7.16]: solved problems, and its primal and dual as defined."""

from typing import Annotated, Any, NamedTuple

import numpy as np

from checker.model import Array, Dim, Draw, Scale, distributions, positives, rounded, vectors
from exercises.prml.ch07.quadratic_programme import minimise_quadratic

N = Dim("N", min=2, max=8)
M = Dim("M", max=4)
UNIT = Scale(small=1e-2, large=1e2)


def solved_classifier(draw: Draw) -> dict[str, Any]:
    """Built backwards from the Karush–Kuhn–Tucker conditions, so that it is exact."""
    rng, count, dimension = draw.rng, draw(N), draw(M)
    support = min(count, dimension + 1)
    t = np.r_[1.0, -1.0, rng.choice([-1.0, 1.0], count - 2)]
    w = rounded(rng.choice([-1, 1], dimension) * rng.uniform(0.4, 2, dimension) / draw(UNIT))
    b = float(rng.choice([-1, 1]) * draw(positives(0.3, 2.0)))
    a = np.zeros(count)
    for label in (-1, 1):
        members = np.flatnonzero(t[:support] == label)
        a[members] = draw(distributions(len(members))) * (w @ w) / 2

    # Along the plane, the support vectors cancel in ∑ aₙtₙφₙ and yet stay far from collinear.
    along = rng.normal(size=(count, dimension - 1))
    along[:support] = along[0]
    along[:support, : support - 2] += 2 * _complement(np.array([a * t, t * t])[:, :support]).T
    y = t * np.r_[np.ones(support), rng.uniform(1.3, 3, count - support)]
    Phi = np.outer(y - b, w) / (w @ w) + along @ _complement(w[None]) / np.linalg.norm(w)

    order = rng.permutation(count)
    Phi, t, a = Phi[order], t[order], rounded(a[order], 14)
    dual_value = float(a.sum() - (a * t) @ Phi @ Phi.T @ (a * t) / 2)
    return {"Phi": Phi, "t": t, "w": w, "b": b, "a": a, "L": dual_value}


def _complement(rows: Array) -> Array:
    """Orthonormal rows that are orthogonal to the given ones."""
    return np.linalg.svd(rows)[2][len(rows) :]


OptimalWeights = Annotated[Array, vectors(M).taken_from(solved_classifier, "w")]
OptimalMultipliers = Annotated[Array, vectors(N).taken_from(solved_classifier, "a")]


class Classifier(NamedTuple):
    w: Array
    b: float
    a: Array
    margin: float


def solve_primal(Phi: Array, t: Array, gamma: float = 1.0) -> Classifier:
    """Minimise ½‖w‖² subject to tₙy(xₙ) ≥ gamma, and measure the distance to the nearest point."""
    unit = _spread(Phi)
    constraints = t[:, None] * np.c_[Phi / unit, np.ones(len(t))]
    H = np.diag(np.r_[np.ones(Phi.shape[1]), 0.0])
    x, multipliers, _ = minimise_quadratic(H, np.zeros(len(H)), constraints, np.full(len(t), gamma))
    w, b = x[:-1] / unit, x[-1]
    return Classifier(w, b, multipliers / unit**2, np.min(t * (Phi @ w + b)) / np.linalg.norm(w))


def dual_maximum(Phi: Array, t: Array) -> float:
    """The largest value of [7.10] under [7.11] and [7.12]."""
    unit = _spread(Phi)
    signed = t[:, None] * Phi / unit
    constraints = np.vstack([t, np.eye(len(t))])
    optimum = minimise_quadratic(
        signed @ signed.T, -np.ones(len(t)), constraints, np.zeros(len(t) + 1), equalities=1
    )
    return -optimum.value / unit**2


def _spread(Phi: Array) -> float:
    """The unit of length in which to optimise, since the optimiser's tolerances are absolute."""
    return float(Phi.std(axis=0).max())
