"""The margin from the dual value and from the weights.

N points have feature vectors φ_n and labels t_n = +1 or −1. Both classes occur, and a plane
separates them. The maximum-margin classifier minimises ½‖w‖² over w and b, subject to
t_n (wᵀφ_n + b) ≥ 1. Its margin ρ is the distance from the plane wᵀφ + b = 0 to the nearest φ_n.
The dual problem maximises

    L̃(a) = ∑_n a_n − ½ ∑_n ∑_m a_n a_m t_n t_m φ_nᵀφ_m,

subject to a_n ≥ 0 and ∑_n a_n t_n = 0. At the optimum, w = ∑_n a_n t_n φ_n, and
a_n (t_n (wᵀφ_n + b) − 1) = 0 for every n.

Show that the maximum of L̃ determines ρ [7.124], and that w does too [7.125]. Each function is
given one piece of a solved problem, and not the data.
"""

from typing import Annotated

from checker.model import Array, part, positives
from exercises.prml.ch07.svm import (
    OptimalMultipliers,
    OptimalWeights,
    dual_maximum,
    solve_primal,
    solved_classifier,
)

DualValue = Annotated[float, positives().taken_from(solved_classifier, "L")]


@part
def margin_from_dual_value(L: DualValue) -> float:
    """Return ρ from L, the maximum of the dual problem."""


@part
def margin_from_weights(w: OptimalWeights) -> float:
    """Return ρ from the optimal weights w, an array of one axis."""


@margin_from_dual_value.verifier
@margin_from_weights.verifier
def by_measuring(Phi: Array, t: Array) -> float:
    return solve_primal(Phi, t).margin


@part
def optimal_dual_value(a: OptimalMultipliers) -> float:
    """Return L̃(a) for the optimal multipliers a, of shape (N,)."""


@optimal_dual_value.verifier
def by_maximising(Phi: Array, t: Array) -> float:
    return dual_maximum(Phi, t)
