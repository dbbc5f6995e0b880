"""The Gaussian density, for solutions and slips. Verifiers use scipy's instead."""

import numpy as np

from checker.model import Array


def log_gaussian(x: Array, mean: Array | float, cov: Array) -> float:
    offset = x - mean
    log_volume = np.linalg.slogdet(2 * np.pi * cov)[1]
    return float(-(offset @ np.linalg.solve(cov, offset) + log_volume) / 2)


def log_isotropic(x: Array, mean: Array | float, variance: float) -> float:
    """ln N(x | mean, variance·I)."""
    offset = x - mean
    return float(-(offset @ offset / variance + len(x) * np.log(2 * np.pi * variance)) / 2)
