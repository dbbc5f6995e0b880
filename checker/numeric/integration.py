"""Chooses between quadrature and Monte Carlo."""

import numpy as np
from numpy.typing import ArrayLike

from checker.numeric.arrays import LogDensity
from checker.numeric.monte_carlo import importance_sample
from checker.numeric.quadrature import MAX_DIMENSION, quadrature
from checker.numeric.weighted import WeightedPoints


def integrate(
    log_density: LogDensity, near: ArrayLike, within: float, rng: np.random.Generator
) -> WeightedPoints:
    """The mass and moments of a density in any dimension: on a grid where one fits."""
    if np.size(near) <= MAX_DIMENSION:
        return quadrature(log_density, near, within)
    return importance_sample(log_density, near, within, rng)
