"""The M step for Bernoulli means.

The rows x_n of X hold zeros and ones. With the responsibilities γ_nk held fixed, the M step of
a Bernoulli mixture maximises

    Q = ∑_n ∑_k γ_nk {ln π_k + ∑_i [x_ni ln μ_ki + (1 − x_ni) ln(1 − μ_ki)]} [9.55].

Differentiate Q in the means, and find where it peaks [9.59]. X has shape (N, D), gamma (N, K)
and mu (K, D). Each row of gamma is positive and sums to 1.
"""

import numpy as np

from checker.model import Array, part
from checker.numeric import gradient, in_unit_interval, maximiser
from exercises.prml.ch09.bernoulli_mixture import Biases, BinaryData, expected_fit
from exercises.prml.ch09.mixtures import Responsibilities


@part
def bernoulli_grad_mu(X: BinaryData, gamma: Responsibilities, mu: Biases) -> Array:
    """Return the array of ∂Q/∂μ_ki, of shape (K, D). Each μ_ki lies strictly between 0 and 1."""


@bernoulli_grad_mu.verifier
def by_differences(X: Array, gamma: Array, mu: Array) -> Array:
    return gradient(lambda means: expected_fit(X, gamma, means), mu, step=5e-4)


@part
def bernoulli_m_means(X: BinaryData, gamma: Responsibilities) -> Array:
    """Return the means in [0, 1] that maximise Q, of shape (K, D). Take 0·ln 0 as 0."""


bernoulli_m_means.case("one with constant columns", X=[[0, 1, 1], [0, 0, 1], [0, 1, 1], [0, 0, 1]])


@bernoulli_m_means.verifier(when=lambda X: np.ptp(X, axis=0).all())
def by_optimising(X: Array, gamma: Array) -> Array:
    start = in_unit_interval(np.full((gamma.shape[1], X.shape[1]), 0.5))
    return np.asarray(maximiser(lambda means: expected_fit(X, gamma, means), start)[0])
