"""EM for a MAP estimate.

With data X, latent variables Z and parameters θ, the E step of EM finds p(Z | X, θ_old), and the
M step maximises Q(θ) = ∑_Z p(Z | X, θ_old) ln p(X, Z | θ). Work out how the two steps must change,
if at all, for EM to climb the posterior p(θ | X) under a prior p(θ).

Apply this to numbers x_n from the mixture ∑_k π_k N(x | μ_k, s2). The weights pi and the variance
s2 are known. The means are the parameters, with independent priors N(μ_k | m0, v0), where v0 is
a variance.
"""

from typing import Annotated, NamedTuple

import numpy as np

from checker.model import Array, part, positives, reals, vectors
from checker.numeric import maximise
from checker.numeric.pictures import Picture, fall_in_one_step
from exercises.prml.ch09.gaussian_mixture import log_joint
from exercises.prml.ch09.mixtures import K, N, Weights, by_bayes


class MapStep(NamedTuple):
    gamma: Array
    mu_new: Array


def old_log_joint(x: Array, pi: Array, mu_old: Array, s2: float) -> Array:
    return log_joint(x[:, None], pi, mu_old[:, None], [s2] * len(pi))


@part
def map_em_step(
    x: Annotated[Array, vectors(N)],
    pi: Weights,
    mu_old: Annotated[Array, vectors(K)],
    s2: Annotated[float, positives(0.4, 3.0)],
    m0: Annotated[float, reals(-5.0, 5.0)],
    v0: Annotated[float, positives()],
) -> MapStep:
    """Return (gamma, mu_new) from one E step and one M step that start at the means mu_old.

    x has shape (N,), and pi, mu_old and mu_new (K,). gamma[n, k] is the E step's probability
    that x[n] came from component k.
    """


map_em_step.case("a prior far from the data", N=3, m0=12, v0=0.5)


@map_em_step.verifier
def by_optimising(x: Array, pi: Array, mu_old: Array, s2: float, m0: float, v0: float) -> MapStep:
    gamma = by_bayes(old_log_joint(x, pi, mu_old, s2))

    def objective(mu: Array) -> float:
        fit = -np.sum(gamma * (x[:, None] - mu) ** 2) / (2 * s2)
        return float(fit - np.sum((mu - m0) ** 2) / (2 * v0))

    return MapStep(gamma, maximise(objective, mu_old))


@map_em_step.picture
def posterior_that_falls(
    x: Array,
    pi: Array,
    mu_old: Array,
    s2: float,
    m0: float,
    v0: float,
    answer: MapStep,
    expected: MapStep,
) -> Picture | None:
    def log_posterior(mu: Array) -> float:
        fit = np.logaddexp.reduce(old_log_joint(x, pi, mu, s2), axis=1).sum()
        return float(fit - np.sum((mu - m0) ** 2) / (2 * v0))

    values = map(log_posterior, (mu_old, answer.mu_new, expected.mu_new))
    return fall_in_one_step("log posterior", *values)
