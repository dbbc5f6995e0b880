"""Heights, slopes and masses of Gaussian mixtures on the line and in the plane."""

from collections.abc import Callable

import numpy as np
import scipy

from checker.model import Array
from reference.gaussians import log_univariate


def line_terms(x: Array | float, weights: Array, means: Array, variances: Array) -> Array:
    """w_k N(x | m_k, v_k), with k along the last axis."""
    return np.asarray(weights * np.exp(log_univariate(np.expand_dims(x, -1), means, variances)))


def line_slope(x: Array | float, weights: Array, means: Array, variances: Array) -> Array:
    pulls = -np.subtract.outer(x, means) / variances
    return np.asarray((line_terms(x, weights, means, variances) * pulls).sum(axis=-1))


def roots_of_slope(
    mixture: tuple[Array, Array, Array], is_wanted: Callable[[Array], Array]
) -> Array:
    """`is_wanted` picks among the changes of sign: 1 at a trough, and −1 at a peak."""
    line = np.arange(mixture[1].min() - 1, mixture[1].max() + 1, 0.01)
    turns = np.diff((line_slope(line, *mixture) > 0).astype(int))
    cells = np.flatnonzero(is_wanted(turns))
    return np.array(
        [scipy.optimize.brentq(line_slope, line[n], line[n + 1], mixture) for n in cells]
    )


def mass_below(x: float, weights: Array, means: Array, variances: Array) -> float:
    return float(weights @ scipy.special.ndtr((x - means) / np.sqrt(variances)))


def _terms_and_pulls(x: Array, weights: Array, means: Array, covs: Array) -> tuple[Array, Array]:
    """w_k N(x | m_k, S_k) and S_k⁻¹(m_k − x), for one point or for rows of points."""
    offsets = means - x[..., None, :]
    pulls = (np.linalg.inv(covs) @ offsets[..., None])[..., 0]
    heights = weights / np.sqrt(np.linalg.det(2 * np.pi * covs))
    return heights * np.exp(-(offsets * pulls).sum(axis=-1) / 2), pulls


def plane_gradient(x: Array, weights: Array, means: Array, covs: Array) -> Array:
    terms, pulls = _terms_and_pulls(x, weights, means, covs)
    return np.asarray(terms @ pulls)


def highest_of(points: Array, weights: Array, means: Array, covs: Array) -> Array:
    return np.asarray(
        points[_terms_and_pulls(points, weights, means, covs)[0].sum(axis=1).argmax()]
    )
