"""Bernoulli mixtures: mean matching and the identical start.

N binary vectors x_n, of D entries each, have the plain mean xbar. They are fitted by the mixture
∑_k π_k p(x | μ_k), where p(x | μ_k) = ∏_i μ_ki^(x_i) (1 − μ_ki)^(1 − x_i). A round of EM is

    γ_nk = π_k p(x_n | μ_k) / ∑_j π_j p(x_n | μ_j),    N_k = ∑_n γ_nk,
    μ_k = ∑_n γ_nk x_n / N_k,    π_k = N_k / N.

Find what ties the mixture to xbar after any round, and so at any maximum of the likelihood
[9.83]. Then find where EM goes if all the means start equal. You are not given the data.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np

from checker.model import Array, Dim, Draw, distributions, matrices, part, vectors
from exercises.prml.ch09.bernoulli_mixture import binary_data, component_probabilities
from exercises.prml.ch09.mixtures import D, K, Weights, by_bayes

OTHERS = Dim("K − 1")


def _em_round(X: Array, pi: Array, mu: Array) -> tuple[Array, Array, Array]:
    gamma = by_bayes(np.log(pi * component_probabilities(X, mu)))
    return gamma, gamma.mean(axis=0), gamma.T @ X / gamma.sum(axis=0)[:, None]


def sample(draw: Draw) -> dict[str, Any]:
    points = binary_data(draw)
    return {"points": points, "xbar": points.mean(axis=0)}


def fitted(draw: Draw) -> dict[str, Any]:
    points = draw.scenario(sample)["points"]
    gamma, pi, mu = _em_round(points, draw(distributions(K)), draw(matrices(K, D, 0.2, 0.8)))
    return {"gamma": gamma, "pi": pi, "mu_others": mu[:-1]}


DataMean = Annotated[Array, vectors(D).taken_from(sample, "xbar")]


@part
def missing_mean(
    xbar: DataMean,
    pi: Annotated[Array, distributions(K).taken_from(fitted, "pi")],
    mu_others: Annotated[Array, matrices(OTHERS, D).taken_from(fitted, "mu_others")],
) -> Array:
    """Return the last component's mean, of shape (D,), after a round of EM.

    pi holds all K weights after that round, and mu_others the first K − 1 means.
    """


@missing_mean.verifier
def from_the_hidden_data(points: Array, gamma: Array) -> Array:
    return np.asarray(np.average(points, axis=0, weights=gamma[:, -1]))


class Collapsed(NamedTuple):
    gamma_row: Array
    pi: Array
    mu: Array


@part
def from_identical_start(
    xbar: DataMean, pi0: Weights, mu_start: Annotated[Array, vectors(D, 0.1, 0.9)]
) -> Collapsed:
    """Return (gamma_row, pi, mu), of shapes (K,), (K,) and (K, D), once EM has converged.

    It starts with the weights pi0, and with every mean at mu_start, whose entries lie strictly
    between 0 and 1. gamma_row is the first point's responsibilities.
    """


@from_identical_start.verifier
def by_running_em(points: Array, pi0: Array, mu_start: Array) -> Collapsed:
    pi, mu = pi0, np.tile(mu_start, (len(pi0), 1))
    for _ in range(3):
        gamma, pi, mu = _em_round(points, pi, mu)
    return Collapsed(gamma[0], pi, mu)
