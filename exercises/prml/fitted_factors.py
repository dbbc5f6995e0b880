"""Reads a factor's parameters off its log density, so that no verifier completes a square.

Each fit has more points than coefficients, and rejects a function of another form.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from checker.model import Array
from checker.numeric import expect_close, log_normal, under_gaussian
from checker.numeric.arrays import LogDensity


class Gaussian(NamedTuple):
    mean: Array
    cov: Array
    log_mass: float


def fit_quadratic(function: LogDensity, size: int) -> tuple[float, Array, Array]:
    """c, h and the symmetric P for which the function is c + hᵀx − ½xᵀPx."""
    points, terms, solver = _quadratic_design(size)
    found = _coefficients(function(points), terms, solver)
    return found[0], found[1 : size + 1], found[size + 1 :].reshape(size, size)


def fit_gaussian(log_density: LogDensity, size: int) -> Gaussian:
    """The Gaussian to which exp(`log_density`) is proportional, and the factor between them."""
    _, slope, curvature = fit_quadratic(log_density, size)
    cov = np.linalg.inv(curvature)
    mode = (cov @ slope)[None]
    return Gaussian(mode[0], cov, (log_density(mode) - log_normal(mode, mode, cov)).item())


def fit_gamma(log_density: LogDensity) -> tuple[float, float]:
    """The shape and rate of the Gamma density to which exp(`log_density`) is proportional."""
    points = np.geomspace(0.25, 4, 5)
    terms = np.column_stack([np.ones_like(points), np.log(points), -points])
    _, power, rate = _coefficients(log_density(points), terms, np.linalg.pinv(terms))
    return power + 1, rate


@cache
def _quadratic_design(size: int) -> tuple[Array, Array, Array]:
    points = under_gaussian(np.zeros(size), np.eye(size), order=4).points
    products = (points[:, :, None] * points[:, None, :]).reshape(len(points), -1)
    terms = np.column_stack([np.ones(len(points)), points, -products / 2])
    # The least-norm solution shares each mixed term evenly, which makes P symmetric.
    return points, terms, np.linalg.pinv(terms, rcond=1e-10)


def _coefficients(values: Array, terms: Array, solver: Array) -> Array:
    found: Array = solver @ values
    expect_close("The form of the factor", terms @ found, values)
    return found
