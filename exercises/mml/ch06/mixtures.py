"""Gaussian mixtures on the line and in the plane, whose modes and median are clear cut."""

from collections.abc import Callable
from typing import Any

import numpy as np
import scipy

from checker.model import Array, Dim, Draw, covariances, distributions, matrices, stacked, vectors
from checker.numeric import log_normal

K, D = Dim("K", max=3), Dim("D", min=2, max=2)
WEIGHTS = distributions(K)
MEANS, COVS = matrices(K, D, -2.5, 2.5), stacked(K, covariances(D))
MEANS_1D, VARIANCES = vectors(K, -4, 4), vectors(K, 0.3, 3)

BOOK_MIXTURE = {
    "weights": [0.4, 0.6],
    "means": [[10, 2], [0, 0]],
    "covs": [[[1, 0], [0, 1]], [[8.4, 2.0], [2.0, 1.7]]],
}
BOOK_X = {"weights": [0.4, 0.6], "means": [10, 0], "variances": [1, 8.4]}
BOOK_Y = {"weights": [0.4, 0.6], "means": [2, 0], "variances": [1, 1.7]}

_MIN_BEND = 0.1


def log_density(points: Array, weights: Array, means: Array, covs: Array) -> Array:
    """At points whose coordinates lie along the last axis."""
    terms = [
        np.log(w) + log_normal(points, m, S) for w, m, S in zip(weights, means, covs, strict=True)
    ]
    return np.asarray(np.logaddexp.reduce(terms))


def plane(reach: float, step: float) -> Array:
    """A square grid of points about the origin, of shape (side, side, 2)."""
    line = np.arange(-reach, reach + step / 2, step)
    return np.stack(np.meshgrid(line, line, indexing="ij"), axis=-1)


def on_the_line(draw: Draw) -> dict[str, Any]:
    return _first_clear(
        draw, _is_clear_on_line, weights=WEIGHTS, means=MEANS_1D, variances=VARIANCES
    )


def with_one_summit(draw: Draw) -> dict[str, Any]:
    return _first_clear(draw, _has_one_summit, weights=WEIGHTS, means=MEANS, covs=COVS)


def _first_clear(draw: Draw, is_clear: Callable[..., bool], **inputs: Any) -> dict[str, Any]:
    while True:
        mixture = {name: draw(source) for name, source in inputs.items()}
        if is_clear(*mixture.values()):
            return mixture


def _is_clear_on_line(weights: Array, means: Array, variances: Array) -> bool:
    """ln p is nowhere both level and straight, and the median is not adrift in a gap."""
    step = 0.01
    heights = log_density(np.arange(-5, 5, step)[:, None], weights, means, variances)
    slope = np.gradient(heights, step)
    is_decided = np.hypot(slope, np.gradient(slope, step)).min() > _MIN_BEND
    return bool(is_decided and np.abs(weights - 0.5).min() > 0.01)


def _has_one_summit(weights: Array, means: Array, covs: Array) -> bool:
    """The points near the greatest height form one region, on which ln p is concave."""
    step = 0.2
    heights = log_density(plane(5, step), weights, means, covs)
    summit = heights > heights.max() - 0.2
    hessians = np.array([np.gradient(slope, step) for slope in np.gradient(heights, step)])
    bend = np.linalg.eigvalsh(hessians[:, :, summit].T).max()
    return bool(bend < -_MIN_BEND and scipy.ndimage.label(summit)[1] == 1)
