"""Integrals of smooth densities over the line or the plane, on a grid that finds the mass."""

import numpy as np
from numpy.typing import ArrayLike

from checker.numeric.arrays import Array, LogDensity
from checker.numeric.weighted import WeightedPoints

MAX_DIMENSION = 2
_NEGLIGIBLE = 32.0  # log units below the peak
_SEARCH_NODES = 33
_MAX_POINTS = 1_200_000
# The trapezoid rule's error on a smooth density at least squares when the step is halved.
_COARSE_AGREEMENT = 1e-5


def quadrature(log_density: LogDensity, near: ArrayLike, within: float) -> WeightedPoints:
    """Tabulate exp(`log_density`). The search for its mass starts `within` of `near`."""
    centre = np.atleast_1d(np.asarray(near, dtype=float))
    if len(centre) > MAX_DIMENSION:
        raise ValueError(f"quadrature covers up to {MAX_DIMENSION} dimensions")
    low, high = _support(log_density, centre - within, centre + within)
    nodes = 2 * _SEARCH_NODES - 1
    while nodes ** len(centre) <= _MAX_POINTS:
        points = _grid(low, high, nodes)
        log_weights = log_density(points) + np.log((high - low) / (nodes - 1)).sum()
        fine = WeightedPoints(points, log_weights)
        every_other = (_grid(np.zeros_like(low), np.full_like(low, nodes - 1), nodes) % 2 == 0).all(
            1
        )
        coarse = WeightedPoints(
            points[every_other], log_weights[every_other] + len(low) * np.log(2)
        )
        if _agree(fine, coarse):
            return fine
        nodes = 2 * nodes - 1
    raise ValueError("quadrature did not converge: the density is not smooth enough")


def _grid(low: Array, high: Array, nodes: int) -> Array:
    axes = np.meshgrid(*np.linspace(low, high, nodes).T, indexing="ij")
    return np.stack([axis.ravel() for axis in axes], axis=1)


def _support(log_density: LogDensity, low: Array, high: Array) -> tuple[Array, Array]:
    """Grow the box where the mass touches its edge, and shrink it where there is none."""
    is_enclosed = False
    for _ in range(60):
        points = _grid(low, high, _SEARCH_NODES)
        heights = log_density(points)
        held = points[heights >= heights.max() - _NEGLIGIBLE]
        if not len(held):
            break
        first, last, width = held.min(axis=0), held.max(axis=0), high - low
        # Once it is enclosed, a node on the threshold must not start the growth again.
        is_enclosed = is_enclosed or bool((first > low).all() and (last < high).all())
        if not is_enclosed:
            low, high = low - width / 2 * (first <= low), high + width / 2 * (last >= high)
            continue
        step = width / (_SEARCH_NODES - 1)
        low, high = first - step, last + step
        if (high - low > width / 2).all():
            return low, high
    raise ValueError("quadrature found no region that holds the density's mass")


def _agree(fine: WeightedPoints, coarse: WeightedPoints) -> bool:
    variance = fine.total_variance
    gaps = (
        abs(fine.log_total - coarse.log_total),
        np.abs(fine.centre - coarse.centre).max() / np.sqrt(variance),
        abs(coarse.total_variance / variance - 1),
    )
    return bool(max(gaps) < _COARSE_AGREEMENT)
