"""The M step for Gaussian means.

With the responsibilities γ_nk held fixed, the M step of a Gaussian mixture maximises

    Q = ∑_n ∑_k γ_nk {ln π_k + ln N(x_n | μ_k, Σ_k)} [9.40].

Differentiate Q in the means, and find where it peaks [9.17]. X has shape (N, D), gamma (N, K),
mu (K, D) and Sigma (K, D, D). Each row of gamma is positive and sums to 1.

Erratum: Early printings of the book have an error in the gradient, at [9.16].
"""

import numpy as np

from checker.model import Array, part
from checker.numeric import gradient, maximise
from exercises.prml.ch09.gaussian_mixture import Covariances, expected_fit
from exercises.prml.ch09.mixtures import Data, Means, Responsibilities


@part
def q_grad_mu(X: Data, gamma: Responsibilities, mu: Means, Sigma: Covariances) -> Array:
    """Return the array of shape (K, D) whose row k is ∂Q/∂μ_k."""


@q_grad_mu.verifier
def by_differences(X: Array, gamma: Array, mu: Array, Sigma: Array) -> Array:
    return gradient(lambda means: expected_fit(X, gamma, means, Sigma), mu)


@part
def m_step_means(X: Data, gamma: Responsibilities) -> Array:
    """Return the means that maximise Q, as an array of shape (K, D)."""


@m_step_means.verifier
def by_optimising(X: Array, gamma: Array) -> Array:
    # The peak is claimed for every covariance, so any will do.
    Sigma = np.eye(X.shape[1]) + 0.5
    start = np.zeros((gamma.shape[1], X.shape[1]))
    return maximise(lambda means: expected_fit(X, gamma, means, Sigma), start)
