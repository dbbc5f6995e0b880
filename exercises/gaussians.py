"""Gaussians for verifiers: the density as it is defined, and its moments by differences."""

from collections.abc import Callable
from typing import Any

import numpy as np

from checker.model import Array
from checker.numeric import gradient, hessian


def log_independent_normals(offsets: Array, precisions: Array | float) -> Any:
    """∑ ln N(offset | 0, 1/precision) along the last axis. scipy's is too slow to difference."""
    return (np.log(precisions / (2 * np.pi)) - precisions * offsets**2).sum(axis=-1) / 2


def gaussian_from(
    log_density: Callable[[Array], Any], size: int, unit: float
) -> tuple[Array, Array]:
    """The mean and precision behind a quadratic log density: one Newton step lands on its mode."""
    precision = -hessian(log_density, np.zeros(size), unit)
    return np.linalg.solve(precision, gradient(log_density, np.zeros(size), unit)), precision
