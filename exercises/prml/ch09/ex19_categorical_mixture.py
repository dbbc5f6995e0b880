"""EM for a mixture of categorical variables.

A point has D variables of M states each, coded so that x_ij is 1 if variable i is in state j, and
0 otherwise. It comes from the mixture ∑_k π_k p(x | μ_k) [9.84], where

    p(x | μ_k) = ∏_i ∏_j μ_kij^(x_ij) [9.85],    ∑_j μ_kij = 1.

Derive EM. The E step finds γ_nk, the probability under the current parameters that x_n came from
component k. The M step maximises ∑_n ∑_k γ_nk {ln π_k + ln p(x_n | μ_k)}, with 0·ln 0 = 0.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np

from checker.model import Array, Dim, Draw, choices, distributions, part
from checker.numeric import maximiser, on_simplex
from checker.numeric.pictures import Picture, fall_in_one_step
from exercises.prml.ch09.mixtures import D, K, Weights, best_weights, by_bayes

N = Dim("N", min=4, max=7)
M = Dim("M", min=2, max=4)


def _coded(draw: Draw) -> Any:
    """Every state occurs, so that the M step's peak is off the boundary."""
    states = [draw(choices(range(draw(M)), N)) for _ in range(draw(D))]
    return np.eye(draw(M))[np.array(states, dtype=int).T]


def log_likelihoods(X: Array, mu: Array) -> Array:
    return np.asarray(np.log(np.prod(mu ** X[:, None], axis=(2, 3))))


Coded = Annotated[
    Array,
    choices([0, 1], N, D, M).drawn_by(_coded).described("array of shape (N, D, M), one-hot in j"),
]


class CategoricalStep(NamedTuple):
    gamma: Array
    pi: Array
    mu: Array


@part
def categorical_em_step(
    X: Coded, pi: Weights, mu: Annotated[Array, distributions(K, D, M)]
) -> CategoricalStep:
    """Return (gamma, pi, mu): the E step's result, then the new parameters.

    X has shape (N, D, M), gamma (N, K), pi (K,) and mu (K, D, M). The given mu is positive. Some
    state may not occur in X.
    """


categorical_em_step.case(
    "one with a state that never occurs", X=np.eye(3)[[[0, 1], [2, 1], [0, 0]]]
)


@categorical_em_step.verifier(when=lambda X: X.any(axis=0).all())
def by_optimising(X: Array, pi: Array, mu: Array) -> CategoricalStep:
    gamma = by_bayes(np.log(pi) + log_likelihoods(X, mu))

    # No term holds two variables or components. Each search is scaled to bend about equally.
    def best_table(k: int, i: int) -> Array:
        shares = gamma[:, k] / gamma[:, k].sum()
        return np.asarray(
            maximiser(lambda p: shares @ np.log(X[:, i] @ p), on_simplex(mu[k, i]))[0]
        )

    tables = [best_table(k, i) for k, i in np.ndindex(mu.shape[:2])]
    return CategoricalStep(gamma, best_weights(gamma), np.reshape(tables, mu.shape))


@categorical_em_step.picture
def likelihood_that_falls(
    X: Array, pi: Array, mu: Array, answer: CategoricalStep, expected: CategoricalStep
) -> Picture | None:
    settings = (pi, mu), answer[1:], expected[1:]
    values = (np.log(np.exp(log_likelihoods(X, mu)) @ pi).sum() for pi, mu in settings)
    return fall_in_one_step("log likelihood", *values)
