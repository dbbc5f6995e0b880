"""A generic optimiser, accurate enough to hold a closed form to the judge's tolerance."""

from collections.abc import Callable
from typing import Any

import numpy as np
import scipy
from numpy.typing import ArrayLike

from checker.numeric.arrays import Array
from checker.numeric.differences import gradient
from checker.numeric.domains import Domain

_MAX_POLISHING_STEPS = 8
_SETTLED = 1e-9


def minimise(function: Callable[[Array], Any], start: ArrayLike, step: float = 1e-2) -> Array:
    """The minimiser of a smooth function, in the shape of `start`. `step` is as in `gradient`."""
    shape = np.shape(start)

    def flat(point: Array) -> float:
        return float(function(point.reshape(shape)))

    with np.errstate(all="ignore"):
        found = scipy.optimize.minimize(flat, np.ravel(start).astype(float), method="BFGS")
    # Comparing values finds only half the digits; Newton steps on the gradient find the rest.
    point, curvature = found.x, _rough_hessian(flat, found.x, step)
    for _ in range(_MAX_POLISHING_STEPS):
        move = np.linalg.lstsq(curvature, gradient(flat, point, step), rcond=1e-9)[0]
        point = point - move
        if np.abs(move).max() <= _SETTLED * max(np.abs(point).max(), step):
            return np.reshape(point, shape)
    raise ValueError("the optimiser did not settle")


def _rough_hessian(function: Callable[[Array], float], point: Array, step: float) -> Array:
    """A few digits are enough to steer by, and cost a thirtieth of `hessian`'s evaluations."""
    step /= 10
    shifts, centre = step * np.eye(len(point)), function(point)

    def bend(shift: Array) -> float:
        return (function(point + shift) - 2 * centre + function(point - shift)) / step**2

    curvature = np.diag([bend(shift) for shift in shifts])
    for i, j in zip(*np.tril_indices(len(point), -1), strict=True):
        mixed = bend(shifts[i] + shifts[j]) - curvature[i, i] - curvature[j, j]
        curvature[i, j] = curvature[j, i] = mixed / 2
    return curvature


def maximise(function: Callable[[Array], Any], start: ArrayLike, step: float = 1e-2) -> Array:
    return minimise(lambda point: -function(point), start, step)


def maximiser(objective: Callable[..., Any], *domains: Domain) -> list[Any]:
    """The best value in each domain, for an objective that takes one from each."""
    ends = np.cumsum([domain.start.size for domain in domains])

    def placed(free: Array) -> list[Any]:
        pieces = zip(domains, np.split(free, ends[:-1]), strict=True)
        return [domain.place(piece.reshape(domain.start.shape)) for domain, piece in pieces]

    start = np.concatenate([domain.start.ravel() for domain in domains])
    return placed(maximise(lambda free: objective(*placed(free)), start) if start.size else start)
