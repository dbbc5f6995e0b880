"""The best distribution over models.

There are K models m, with prior p(m). Each has its own hidden variable Z, a fixed approximate
posterior q(Z | m), and so its own bound

    L_m = ∑_Z q(Z | m) ln[p(Z, X | m) / q(Z | m)].

For a distribution q(m) over the models, the overall bound on ln p(X) is

    L = ∑_m ∑_Z q(Z | m) q(m) ln[p(Z, X, m) / (q(Z | m) q(m))]    [10.35].

Maximise L over q(m), subject to ∑ q(m) = 1 [10.36].

Erratum: Early printings call the overall bound L_m in [10.35], which makes [10.36] misleading. Use
the definitions here.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np

from checker.model import Array, Dim, distributions, part, vectors
from checker.numeric import maximiser, on_simplex

K = Dim("K", max=5)
Prior = Annotated[Array, distributions(K)]
Bounds = Annotated[Array, vectors(K, -7.0, -2.0)]


class ModelPosterior(NamedTuple):
    q_m: Array
    L_max: float


@part
def model_posterior(p_m: Prior, L_m: Bounds) -> ModelPosterior:
    """Return (q_m, L_max): the best q(m), of shape (K,), and the value of L there.

    p_m[m] is p(m), which is positive. The bounds in L_m may be near −10,000, and far apart.
    """


model_posterior.case("one with very low bounds", L_m=[-10_001, -10_003, -10_000])
model_posterior.case("one with a hopeless model", L_m=[-9_000, -20, -21])


@model_posterior.verifier(when=lambda L_m: np.ptp(L_m) < 10)
def by_maximising_the_bound(p_m: Array, L_m: Array) -> ModelPosterior:
    # Give each model one hidden state, so that ln p(Z, X | m) is L_m.
    def bound(q_m: Array, log_joints: Array) -> Any:
        return q_m @ (log_joints + np.log(p_m) - np.log(q_m))

    # A constant taken off every model moves no peak, and keeps the optimiser's digits.
    (best,) = maximiser(lambda q_m: bound(q_m, L_m - L_m.max()), on_simplex(p_m))
    return ModelPosterior(best, bound(best, L_m))
