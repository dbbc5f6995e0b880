"""Gaussian densities and scatters, for solutions and slips. Verifiers have their own."""

from typing import Any

import numpy as np

from checker.model import Array


def log_univariate(x: Any, mean: Any, variance: Any) -> Any:
    """ln N(x | mean, variance), entry by entry."""
    return -((x - mean) ** 2 / variance + np.log(2 * np.pi * variance)) / 2


def log_gaussian(x: Array, mean: Array | float, cov: Array) -> float:
    offset = x - mean
    log_volume = np.linalg.slogdet(2 * np.pi * cov)[1]
    return float(-(offset @ np.linalg.solve(cov, offset) + log_volume) / 2)


def log_isotropic(x: Array, mean: Array | float, variance: float) -> float:
    """ln N(x | mean, variance·I)."""
    offset = x - mean
    return float(-(offset @ offset / variance + len(x) * np.log(2 * np.pi * variance)) / 2)


def log_densities(X: Array, mu: Array, Sigma: Array) -> Array:
    """The table of ln N(x_n | μ_k, Σ_k)."""
    offsets = X.T - mu[:, :, None]
    distances = np.sum(offsets * np.linalg.solve(Sigma, offsets), axis=1).T
    return np.asarray(-(distances + np.linalg.slogdet(2 * np.pi * Sigma)[1]) / 2)


def scatters(X: Array, gamma: Array, mu: Array) -> Array:
    """∑_n γ_nk (x_n − μ_k)(x_n − μ_k)ᵀ for each k."""
    offsets = X[:, None] - mu
    return np.asarray(np.einsum("nk,nki,nkj->kij", gamma, offsets, offsets))
