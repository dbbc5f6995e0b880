"""The margin from the multipliers.

N points have feature vectors φ_n and labels t_n = +1 or −1. Both classes occur, and a plane
separates them. The maximum-margin classifier minimises ½‖w‖² over w and b, subject to
t_n (wᵀφ_n + b) ≥ 1. Its margin ρ is the distance from the plane wᵀφ + b = 0 to the nearest φ_n.
The dual problem maximises

    L̃(a) = ∑_n a_n − ½ ∑_n ∑_m a_n a_m t_n t_m φ_nᵀφ_m,

subject to a_n ≥ 0 and ∑_n a_n t_n = 0. At the optimum, w = ∑_n a_n t_n φ_n, and
a_n (t_n (wᵀφ_n + b) − 1) = 0 for every n.

Show that the optimal multipliers alone determine ρ [7.123].

Erratum: After [7.12], the book says that L̃ is bounded below. It is maximised, so the bound that
matters is from above, and that holds for separable data.
"""

from checker.model import Array, part
from exercises.prml.ch07.svm import OptimalMultipliers, solve_primal


@part
def margin_from_multipliers(a: OptimalMultipliers) -> float:
    """Return ρ from the optimal multipliers a, of shape (N,). Some of them may be 0."""


@margin_from_multipliers.verifier
def by_measuring(Phi: Array, t: Array) -> float:
    return solve_primal(Phi, t).margin
