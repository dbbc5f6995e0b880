"""EM with one shared covariance.

The rows x_n of X come from the mixture ∑_k π_k N(x | μ_k, Σ), in which all K components have
the same covariance. The E step finds γ_nk, the posterior probability under the current parameters
that x_n came from component k. With γ fixed, the M step maximises

    Q = ∑_n ∑_k γ_nk {ln π_k + ln N(x_n | μ_k, Σ)}

over the weights, which sum to 1, the means and Σ, all together. Derive both steps.
"""

from typing import Annotated, NamedTuple

import numpy as np

from checker.model import Array, covariances, part
from checker.numeric import anywhere, maximiser, positive_definite
from checker.numeric.pictures import Picture, fall_in_one_step
from exercises.prml.ch09.gaussian_mixture import (
    MANY,
    CloseMeans,
    expected_fit,
    log_joint,
    near_the_means,
)
from exercises.prml.ch09.mixtures import D, Weights, best_weights, by_bayes


class TiedStep(NamedTuple):
    gamma: Array
    pi: Array
    mu: Array
    Sigma: Array


@part
def tied_em_step(
    X: Annotated[Array, near_the_means(MANY)],
    pi: Weights,
    mu: CloseMeans,
    Sigma: Annotated[Array, covariances(D)],
) -> TiedStep:
    """Return (gamma, pi, mu, Sigma): the E step's result, then the new parameters.

    X has shape (N, D), gamma (N, K), pi (K,), mu (K, D) and Sigma (D, D).
    """


@tied_em_step.verifier
def by_optimising(X: Array, pi: Array, mu: Array, Sigma: Array) -> TiedStep:
    gamma = by_bayes(log_joint(X, pi, mu, [Sigma] * len(pi)))
    domains = anywhere(mu), positive_definite(Sigma)
    best = maximiser(lambda means, cov: expected_fit(X, gamma, means, cov), *domains)
    return TiedStep(gamma, best_weights(gamma), *best)


@tied_em_step.picture
def likelihood_that_falls(
    X: Array, pi: Array, mu: Array, Sigma: Array, answer: TiedStep, expected: TiedStep
) -> Picture | None:
    def log_likelihood(pi: Array, mu: Array, Sigma: Array) -> float:
        return float(np.logaddexp.reduce(log_joint(X, pi, mu, [Sigma] * len(pi)), axis=1).sum())

    settings = (pi, mu, Sigma), answer[1:], expected[1:]
    return fall_in_one_step("log likelihood", *(log_likelihood(*each) for each in settings))
