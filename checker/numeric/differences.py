"""Derivatives by central differences."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from checker.numeric.arrays import Array

# A sixth-order stencil allows a step large enough that rounding hardly matters.
_STENCIL = ((1, 3 / 4), (2, -3 / 20), (3, 1 / 60))


def gradient(function: Callable[[Any], Any], at: ArrayLike, step: float = 1e-2) -> Array:
    """The derivative of `function` in each entry of `at`, with the function's own axes first.

    `step` should be about a hundredth of the distance over which the function bends.
    """
    point = np.asarray(at, dtype=float)

    def along(shift: Array) -> Any:
        return sum(
            weight * np.subtract(function(point + k * shift), function(point - k * shift))
            for k, weight in _STENCIL
        )

    shifts = step * np.eye(point.size).reshape(point.size, *point.shape)
    slopes = np.stack([along(shift) / step for shift in shifts], axis=-1)
    return slopes.reshape(slopes.shape[:-1] + point.shape)


def hessian(function: Callable[[Any], Any], at: ArrayLike, step: float = 1e-2) -> Array:
    """The second derivatives of `function` at `at`."""
    return gradient(lambda point: gradient(function, point, step), at, step)
