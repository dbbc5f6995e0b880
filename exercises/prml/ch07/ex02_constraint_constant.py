"""The constant in the margin constraint is arbitrary.

N points have feature vectors φ_n of length M and labels t_n = +1 or −1. Both classes occur, and a
plane separates them. For a constant γ > 0, consider the problem

    minimise ½‖w‖² over w and b, subject to t_n (wᵀφ_n + b) ≥ γ for every n,

with the Lagrangian ½‖w‖² − ∑_n a_n (t_n (wᵀφ_n + b) − γ) and multipliers a_n ≥ 0. The margin is
the distance from the plane wᵀφ + b = 0 to the nearest φ_n.

The usual choice is γ = 1 [7.5]. Show that every γ gives the same plane.
"""

from typing import Annotated, NamedTuple

from checker.model import Array, part, positives, reals
from exercises.prml.ch07.svm import (
    OptimalMultipliers,
    OptimalWeights,
    solve_primal,
    solved_classifier,
)

OptimalBias = Annotated[float, reals().taken_from(solved_classifier, "b")]
Constant = Annotated[float, positives(0.1, 10.0)]


class Rescaled(NamedTuple):
    w_new: Array
    b_new: float
    a_new: Array
    margin: float


@part
def rescale(w: OptimalWeights, b: OptimalBias, a: OptimalMultipliers, gamma: Constant) -> Rescaled:
    """Return (w_new, b_new, a_new, margin): the solution for γ = gamma, and its margin.

    w, of shape (M,), b and the multipliers a, of shape (N,), solve the problem for γ = 1.
    You are not given the data.
    """


@rescale.verifier
def by_solving_afresh(Phi: Array, t: Array, gamma: float) -> Rescaled:
    return Rescaled(*solve_primal(Phi, t, gamma))
