"""The multipliers of points off the tube's edge.

N points have feature vectors φ_n of length M and real targets t_n, and y_n = wᵀφ_n + b. For a cost
C > 0 and a tube of half-width ε > 0, support vector regression minimises
C ∑_n (ξ_n + ξ̂_n) + ½‖w‖² over w, b and the slacks, subject to

    ξ_n ≥ 0,   ξ̂_n ≥ 0,   t_n ≤ y_n + ε + ξ_n,   t_n ≥ y_n − ε − ξ̂_n.

With non-negative multipliers μ, μ̂, a and â, its Lagrangian [7.56] is

    L = C ∑_n (ξ_n + ξ̂_n) + ½‖w‖² − ∑_n (μ_n ξ_n + μ̂_n ξ̂_n)
        − ∑_n a_n (ε + ξ_n + y_n − t_n) − ∑_n â_n (ε + ξ̂_n − y_n + t_n).

At the optimum, L is stationary, and each multiplier times its constraint is 0. Show that this
fixes a_n and â_n for every point that is not exactly on an edge of the tube [7.65–7.68].
"""

from typing import Annotated, Any, NamedTuple

from checker.model import Array, Dim, Draw, choices, part, vectors
from exercises.prml.ch07.svr import COSTS, HALF_WIDTHS, primal_multipliers, solved_regression

P = Dim("P", max=6)


def off_the_edge(draw: Draw) -> dict[str, Any]:
    problem = solved_regression(draw, draw(choices([-1, 0, 1], P)))
    return problem | {name: problem[name][: draw(P)] for name in ("r", "a", "a_hat")}


Residuals = Annotated[Array, vectors(P).taken_from(off_the_edge, "r")]
HalfWidth = Annotated[float, HALF_WIDTHS.taken_from(off_the_edge, "eps")]
Cost = Annotated[float, COSTS.taken_from(off_the_edge, "C")]


class Multipliers(NamedTuple):
    a: Array
    a_hat: Array


@part
def multipliers_from_residuals(r: Residuals, eps: HalfWidth, C: Cost) -> Multipliers:
    """Return (a, a_hat), the optimal multipliers of P of the training points, each of shape (P,).

    r holds those points' residuals t_n − y_n at the optimum. None has size eps, which is ε.
    """


@multipliers_from_residuals.verifier
def by_solving_the_primal(r: Array, Phi: Array, t: Array, eps: float, C: float) -> Multipliers:
    a, a_hat = primal_multipliers(Phi, t, eps, C)
    return Multipliers(a[: len(r)], a_hat[: len(r)])
