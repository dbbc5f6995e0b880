"""MAP EM with beta and Dirichlet priors.

The rows x_n of X hold zeros and ones, and come from the mixture ∑_k π_k p(x | μ_k), where
p(x | μ_k) = ∏_i μ_ki^(x_i) (1 − μ_ki)^(1 − x_i). The parameters have the independent priors

    p(μ_ki) ∝ μ_ki^(a_k − 1) (1 − μ_ki)^(b_k − 1),    p(π) ∝ ∏_k π_k^(α_k − 1).

Derive EM for the peak of their posterior. The E step finds γ_nk, the probability under the
current parameters that x_n came from component k. The M step maximises the log prior plus
∑_n ∑_k γ_nk {ln π_k + ln p(x_n | μ_k)}.
"""

from typing import Annotated, NamedTuple

import numpy as np

from checker.model import Array, part, vectors
from checker.numeric import in_unit_interval, maximiser, on_simplex
from checker.numeric.pictures import Picture, fall_in_one_step
from exercises.prml.ch09.bernoulli_mixture import (
    Biases,
    BinaryData,
    component_probabilities,
    expected_fit,
)
from exercises.prml.ch09.mixtures import K, Weights, by_bayes

PriorCounts = Annotated[Array, vectors(K, 1.2, 5.0)]


class BernoulliStep(NamedTuple):
    gamma: Array
    pi: Array
    mu: Array


@part
def bernoulli_map_step(
    X: BinaryData, pi: Weights, mu: Biases, a: PriorCounts, b: PriorCounts, alpha: PriorCounts
) -> BernoulliStep:
    """Return (gamma, pi, mu): the E step's result, then the new parameters.

    X has shape (N, D), gamma (N, K) and mu (K, D), with entries strictly between 0 and 1. pi, a,
    b and alpha have shape (K,), and every entry of the last three exceeds 1.
    """


bernoulli_map_step.case("one with constant columns", X=[[0, 1, 1], [0, 0, 1], [0, 1, 1]], K=2)


@bernoulli_map_step.verifier
def by_optimising(
    X: Array, pi: Array, mu: Array, a: Array, b: Array, alpha: Array
) -> BernoulliStep:
    gamma = by_bayes(np.log(pi * component_probabilities(X, mu)))

    def objective(weights: Array, means: Array) -> float:
        log_prior = _log_prior(weights, means, a, b, alpha)
        return float(np.sum(gamma * np.log(weights)) + expected_fit(X, gamma, means) + log_prior)

    return BernoulliStep(gamma, *maximiser(objective, on_simplex(pi), in_unit_interval(mu)))


@bernoulli_map_step.picture
def posterior_that_falls(
    X: Array,
    pi: Array,
    mu: Array,
    a: Array,
    b: Array,
    alpha: Array,
    answer: BernoulliStep,
    expected: BernoulliStep,
) -> Picture | None:
    def log_posterior(weights: Array, means: Array) -> float:
        fit = np.log(component_probabilities(X, means) @ weights).sum()
        return float(fit + _log_prior(weights, means, a, b, alpha))

    settings = (pi, mu), answer[1:], expected[1:]
    return fall_in_one_step("log posterior", *(log_posterior(*each) for each in settings))


def _log_prior(weights: Array, means: Array, a: Array, b: Array, alpha: Array) -> float:
    betas = (a - 1) @ np.log(means) + (b - 1) @ np.log(1 - means)
    return float(betas.sum() + (alpha - 1) @ np.log(weights))
