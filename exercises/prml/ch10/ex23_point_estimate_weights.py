"""Variational mixture: mixing coefficients as point estimates.

A mixture has K components. Each of N points has a one-hot label z_n, with p(z_nk = 1) = π_k. Here
π is a parameter with no prior, whose entries are at least 0 and sum to 1. The labels Z and the
components' parameters θ are hidden, and the lower bound on ln p(X | π) is

    L = E[ln p(X | Z, θ) + ln p(Z | π) + ln p(θ) − ln q(Z, θ)],

a mean under q, in natural logarithms. r has shape (N, K), and r[n, k] = q(z_nk = 1), so its rows
sum to 1. With q held fixed, maximise L over π [10.83].
"""

from typing import Annotated, Any, NamedTuple

import numpy as np

from checker.model import Array, Draw, distributions, part
from checker.numeric import maximiser, on_simplex
from exercises.prml.ch10.variational_mixture import WITH_AN_EMPTY_COMPONENT, K, Responsibilities


def _old_weights(draw: Draw) -> Any:
    """Far enough from the optimum that the gain is no mere rounding error."""
    while True:
        weights = draw(distributions(K))
        if draw(K) == 1 or np.abs(weights - draw["r"].mean(axis=0)).max() > 0.05:
            return weights


OldWeights = Annotated[Array, distributions(K).drawn_by(_old_weights)]


class Reestimate(NamedTuple):
    pi_new: Array
    gain: float


@part
def reestimate_weights(r: Responsibilities, pi_old: OldWeights) -> Reestimate:
    """Return (pi_new, gain): the best π, of shape (K,), and L at pi_new minus L at pi_old.

    pi_old is positive. A whole column of r may be 0, and 0 ln 0 = 0.
    """


reestimate_weights.case("one with an empty component", r=WITH_AN_EMPTY_COMPONENT)


@reestimate_weights.verifier
def by_optimiser(r: Array, pi_old: Array) -> Reestimate:
    # Weight on a component that no point uses is wasted, and the optimiser cannot reach 0.
    used = r.any(axis=0)

    def objective(weights: Array) -> float:
        return float(np.sum(r[:, used] * np.log(weights)))

    best = np.zeros(len(pi_old))
    (best[used],) = maximiser(objective, on_simplex(pi_old[used]))
    return Reestimate(best, objective(best[used]) - objective(pi_old[used]))
