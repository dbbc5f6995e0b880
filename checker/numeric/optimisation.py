"""A generic optimiser, accurate enough to hold a closed form to the judge's tolerance."""

from collections.abc import Callable
from typing import Any

import numpy as np
import scipy
from numpy.typing import ArrayLike

from checker.numeric.arrays import Array
from checker.numeric.differences import gradient, hessian

_MAX_POLISHING_STEPS = 8
_SETTLED = 1e-9


def minimise(function: Callable[[Array], Any], start: ArrayLike, step: float = 1e-2) -> Array:
    """The minimiser of a smooth function, in the shape of `start`. `step` is as in `gradient`."""
    shape = np.shape(start)

    def flat(point: Array) -> float:
        return float(function(point.reshape(shape)))

    point = scipy.optimize.minimize(flat, np.ravel(start).astype(float), method="BFGS").x
    # Comparing values finds only half the digits; Newton steps on the gradient find the rest.
    curvature = hessian(flat, point, step)
    for _ in range(_MAX_POLISHING_STEPS):
        move = np.linalg.lstsq(curvature, gradient(flat, point, step), rcond=1e-9)[0]
        point = point - move
        if np.abs(move).max() <= _SETTLED * max(np.abs(point).max(), step):
            return np.reshape(point, shape)
    raise ValueError("the optimiser did not settle")


def maximise(function: Callable[[Array], Any], start: ArrayLike, step: float = 1e-2) -> Array:
    return minimise(lambda point: -function(point), start, step)
