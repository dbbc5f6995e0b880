"""The Gaussian mixture [9.7]: its inputs, and its densities from their definitions."""

from typing import Annotated, Any

import numpy as np

from checker.model import Array, Dim, Draw, covariances, matrices, rounded, stacked
from checker.numeric import log_normal
from exercises.prml.ch09.mixtures import D, K, N

# Enough points for a covariance of full rank.
MANY = Dim("N", min=7, max=10)


def near_the_means(count: Dim) -> Any:
    """Data of which every component explains a fair share, and none all."""

    def sample(draw: Draw) -> Any:
        owners = draw.rng.permutation(draw(count)) % draw(K)
        return rounded(draw["mu"][owners] + draw(matrices(count, D, -1.0, 1.0)))

    return matrices(count, D).drawn_by(sample)


CloseMeans = Annotated[Array, matrices(K, D, -1.0, 1.0)]
NearbyData = Annotated[Array, near_the_means(N)]
Covariances = Annotated[Array, stacked(K, covariances(D))]


def log_joint(X: Array, pi: Array, mu: Array, Sigma: Any) -> Array:
    """The table of ln π_k N(x_n | μ_k, Σ_k). A scalar Σ_k stands for Σ_k·I."""
    columns = [log_normal(X, mean, cov) for mean, cov in zip(mu, Sigma, strict=True)]
    return np.asarray(np.log(pi) + np.stack(columns, axis=1))


def expected_fit(X: Array, gamma: Array, mu: Array, Sigma: Array) -> float:
    """The terms of Q [9.40] that hold μ and Σ, which may be one matrix for all components.

    An optimiser calls this thousands of times, for which scipy's density is too slow.
    """
    offsets = X - mu[:, None]
    distances = np.sum(offsets @ np.linalg.inv(Sigma) * offsets, axis=2).T
    return float(-np.sum(gamma * (distances + np.linalg.slogdet(2 * np.pi * Sigma)[1])) / 2)
