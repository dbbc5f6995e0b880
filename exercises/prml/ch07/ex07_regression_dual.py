"""The dual of support vector regression.

N points have feature vectors φ_n of length M and real targets t_n, and y_n = wᵀφ_n + b. For a cost
C > 0 and a tube of half-width ε > 0, support vector regression minimises
C ∑_n (ξ_n + ξ̂_n) + ½‖w‖² over w, b and the slacks, subject to

    ξ_n ≥ 0,   ξ̂_n ≥ 0,   t_n ≤ y_n + ε + ξ_n,   t_n ≥ y_n − ε − ξ̂_n.

With non-negative multipliers μ, μ̂, a and â, its Lagrangian [7.56] is

    L = C ∑_n (ξ_n + ξ̂_n) + ½‖w‖² − ∑_n (μ_n ξ_n + μ̂_n ξ̂_n)
        − ∑_n a_n (ε + ξ_n + y_n − t_n) − ∑_n â_n (ε + ξ̂_n − y_n + t_n).

Make L stationary in w, b, ξ and ξ̂ [7.57–7.60], and eliminate them to find the dual function
[7.61]. The multipliers that you are given need not be optimal. They lie between 0 and C, and
already make L stationary in b.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np

from checker.model import Array, Dim, Draw, matrices, part, rounded, vectors
from checker.numeric import gradient, minimise
from exercises.prml.ch07.svr import COSTS, HALF_WIDTHS, M, solved_regression

N = Dim("N", min=2, max=6)
_TRIES = 1000


def feasible(draw: Draw) -> dict[str, Any]:
    C, count = draw(COSTS), draw(N)
    percent = draw.rng.integers(25, 76, count)
    moved = draw.rng.choice(25, count, replace=False)
    a, a_hat = (rounded(C * p / 100, 9) for p in (percent, percent + moved - np.roll(moved, 1)))
    # Weights that cancel to 0 would be left to rounding.
    designs = (draw(matrices(N, M)) for _ in range(_TRIES))
    Phi = next(Phi for Phi in designs if np.abs((a - a_hat) @ Phi).max() > 1e-3 * C)
    pieces = {"Phi": Phi, "K": rounded(Phi @ Phi.T, 12), "t": draw(vectors(N))}
    return pieces | {"a": a, "a_hat": a_hat, "C": C, "eps": draw(HALF_WIDTHS)}


def optimal(draw: Draw) -> dict[str, Any]:
    problem = solved_regression(draw, np.array([1, 0, -1]))
    return problem | {"K": problem["Phi"] @ problem["Phi"].T}


Upper = Annotated[Array, vectors(N).taken_from(feasible, "a")]
Lower = Annotated[Array, vectors(N).taken_from(feasible, "a_hat")]
Features = Annotated[Array, matrices(N, M).taken_from(feasible, "Phi")]
Gram = Annotated[Array, matrices(N, N).taken_from(feasible, "K")]
Targets = Annotated[Array, vectors(N).taken_from(feasible, "t")]
Cost = Annotated[float, COSTS.taken_from(feasible, "C")]
HalfWidth = Annotated[float, HALF_WIDTHS.taken_from(feasible, "eps")]


class Eliminated(NamedTuple):
    w: Array
    mu: Array
    mu_hat: Array


@part
def svr_eliminate(a: Upper, a_hat: Lower, Phi: Features, C: Cost) -> Eliminated:
    """Return (w, mu, mu_hat), at which L is stationary in w, ξ and ξ̂.

    a, a_hat, mu and mu_hat have shape (N,). The rows of Phi, of shape (N, M), are the φ_n.
    """


@part
def svr_dual(a: Upper, a_hat: Lower, K: Gram, t: Targets, eps: HalfWidth) -> float:
    """Return the dual function: the value of L where it is stationary in w, b, ξ and ξ̂.

    K, of shape (N, N), has the entries φ_nᵀφ_m, and may be singular. a, a_hat and t have shape
    (N,), and eps is ε.
    """


svr_eliminate.case("a set of optimal multipliers", feasible=optimal)
svr_dual.case("a set of optimal multipliers", feasible=optimal)


def _stationary_point(
    a: Array, a_hat: Array, Phi: Array, t: Array, eps: float, C: float, rng: np.random.Generator
) -> tuple[Eliminated, float]:
    """The bias and the slacks are random, since they must drop out. Row 1 has the hats."""
    b, slacks = rng.normal(), rng.uniform(size=(2, len(t)))

    def lagrangian(w: Array, xi: Array, mu: Array | float) -> float:
        y = Phi @ w + b
        tube = a @ (eps + xi[0] + y - t) + a_hat @ (eps + xi[1] - y + t)
        return float(C * xi.sum() + w @ w / 2 - (mu * xi).sum() - tube)

    def slopes(mu: float) -> Array:
        return gradient(lambda xi: lagrangian(origin, xi, mu), slacks, step=1.0)

    # Each slope is linear in its own μ, so one secant step finds where it vanishes.
    origin = np.zeros(Phi.shape[1])
    at_zero = slopes(0.0)
    mu = at_zero / (at_zero - slopes(1.0))
    w = minimise(lambda w: lagrangian(w, slacks, mu), origin, step=1.0)
    return Eliminated(w, *mu), lagrangian(w, slacks, mu)


@svr_eliminate.verifier
def by_stationarity(
    a: Array, a_hat: Array, Phi: Array, t: Array, eps: float, C: float, rng: np.random.Generator
) -> Eliminated:
    return _stationary_point(a, a_hat, Phi, t, eps, C, rng)[0]


@svr_dual.verifier
def by_minimising_the_lagrangian(
    a: Array, a_hat: Array, Phi: Array, t: Array, eps: float, C: float, rng: np.random.Generator
) -> float:
    return _stationary_point(a, a_hat, Phi, t, eps, C, rng)[1]
