"""Exact numerical tools for Gaussians, which need none of their closed forms."""

import numpy as np

from checker.model import Array
from checker.numeric import gradient
from checker.numeric.arrays import LogDensity


def cubature_points(mean: Array, cov: Array) -> Array:
    """Rows over which a plain mean is the Gaussian expectation of any cubic polynomial."""
    spokes = np.linalg.cholesky(len(mean) * cov).T
    return np.concatenate([mean + spokes, mean - spokes])


def moments_by_curvature(log_density: LogDensity, size: int) -> tuple[Array, Array]:
    """The mean and covariance of an unnormalised Gaussian, from differences of its logarithm."""
    origin = np.zeros(size)
    corners = np.vstack([origin, np.eye(size)])
    # Differences of a quadratic are exact, so a long step costs nothing.
    slopes = gradient(lambda shift: log_density(corners + shift), origin, step=1.0)
    cov = np.linalg.inv(slopes[0] - slopes[1:])
    return cov @ slopes[0], cov
