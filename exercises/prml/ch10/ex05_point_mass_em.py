"""A point-mass factor turns variational Bayes into EM.

A model has data X, a hidden variable z with S states, and a parameter θ that takes one of G values.
For a distribution q(z, θ), the bound on the log evidence is

    L = ∑ q(z, θ) ln[p(X, z, θ) / q(z, θ)],    summed over z and θ, with 0 ln 0 = 0.

Restrict q to q_z(z) q_θ(θ), where q_θ puts all its mass on one value. Show that maximising L over
each factor in turn gives the E step and the M step of EM for the most probable θ.

log_lik[i, s] is ln p(X, z = s | θ_i), and log_prior[i] is ln p(θ_i). Indices start at 0.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np
import scipy

from checker.model import Array, Dim, distributions, indices, matrices, part, vectors
from checker.numeric import maximiser, on_simplex

G, S = Dim("G"), Dim("S", min=2)
LogLikelihood = Annotated[Array, matrices(G, S, -6.0, -1.5)]
LogPrior = Annotated[Array, vectors(G).drawn_by(lambda draw: np.log(draw(distributions(G))))]


class Step(NamedTuple):
    q_z: Array
    bounds: Array
    i_new: int


@part
def point_mass_step(
    log_lik: LogLikelihood, log_prior: LogPrior, i0: Annotated[int, indices(G)]
) -> Step:
    """Return (q_z, bounds, i_new), for one round that starts with the mass at index i0.

    q_z, of shape (S,), maximises L while the mass stays there. bounds[i] is L for that q_z with
    the mass moved to θ_i, and i_new is the best place for it. There are no ties.
    log_lik may be as low as −2000.
    """


point_mass_step.case(
    "one where the prior changes the winner",
    log_lik=[[-2, -3], [-1.8, -2.9]],
    log_prior=np.log([0.8, 0.2]),
    i0=1,
)
point_mass_step.case(
    "one where a single round stops short of the most probable θ",
    log_lik=[[-2, -5], [-6, -1.2], [-1.8, -4]],
    log_prior=np.log([0.3, 0.4, 0.3]),
    i0=0,
)
point_mass_step.case(
    "one with a very small likelihood",
    log_lik=[[-1502, -1503, -1501], [-1500, -1504, -1501]],
    i0=0,
)


@point_mass_step.verifier
def by_maximising_the_bound(log_lik: Array, log_prior: Array, i0: int) -> Step:
    log_joint = log_lik + log_prior[:, None]

    def bound(q_z: Array, i: int, level: float = 0.0) -> Any:
        q = np.outer(np.eye(len(log_prior))[i], q_z)
        return np.sum(q * (log_joint - level) + scipy.special.entr(q))

    # A constant taken off the log joint moves no peak, and keeps the optimiser's digits.
    start = on_simplex(np.ones(log_lik.shape[1]))
    (q_z,) = maximiser(lambda q_z: bound(q_z, i0, log_joint.max()), start)
    bounds = np.array([bound(q_z, i) for i in range(len(log_prior))])
    return Step(q_z, bounds, int(bounds.argmax()))
