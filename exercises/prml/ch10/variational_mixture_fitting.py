"""Reads a log density's coefficients from its values, by least squares that must fit exactly."""

from collections.abc import Callable

import numpy as np

from checker.model import Array
from checker.numeric import expect_constant
from exercises.prml.ch10.variational_mixture import GaussWishart
from exercises.prml.ch10.variational_mixture_densities import Parameters, log_kernel

PROBES = 120


def probes(size: int, unit: float, rng: np.random.Generator) -> Parameters:
    """Scattered values of (μ, Λ), for data whose lengths are about `unit`."""
    diagonals = rng.uniform(0.4, 2, (PROBES, 1, size)) * np.eye(size)
    root = np.tril(rng.normal(size=(PROBES, size, size)), -1) + diagonals
    return Parameters(unit * rng.normal(size=(PROBES, size)), root / unit)


def unit_of(law: GaussWishart) -> float:
    return float((law.nu * law.W[0, 0]) ** -0.5)


def statistics(at: Parameters) -> Array:
    """Rows of ln |Λ|, μᵀΛμ, Λμ and Λ."""
    precision = at.precision
    pull = np.einsum("pij,pj->pi", precision, at.mu)
    scalars = np.linalg.slogdet(precision)[1], (at.mu * pull).sum(axis=1)
    return np.column_stack([*scalars, pull, precision.reshape(len(pull), -1)])


def coefficients(columns: Array, values: Array) -> Array:
    """c such that values = columns·c + const. Equal columns get equal shares."""
    centred = columns - columns.mean(axis=0)
    spread = centred.std(axis=0)
    found = np.linalg.lstsq(centred / spread, values - values.mean(), rcond=1e-10)[0] / spread
    expect_constant("what the fit leaves over", values - columns @ found)
    return np.asarray(found)


def fitted_gauss_wishart(
    log_density: Callable[[Parameters], Array], at: Parameters
) -> GaussWishart:
    """The Gaussian–Wishart law that has this log density, up to a constant."""
    size = at.mu.shape[1]
    found = coefficients(statistics(at), log_density(at))
    # The mean is where the density peaks in μ, and there only the Wishart's trace holds Λ.
    mean = -found[2 : 2 + size] / (2 * found[1])
    on_the_peak = Parameters(np.broadcast_to(mean, at.mu.shape), at.root)
    in_lambda = coefficients(
        statistics(at)[:, [0, *range(-(size**2), 0)]], log_density(on_the_peak)
    )
    scale = np.linalg.inv(-2 * in_lambda[1:].reshape(size, size))
    law = GaussWishart(-2 * found[1], mean, scale, 2 * in_lambda[0] + size)
    expect_constant("the density over the fitted one", log_density(at) - log_kernel(at, law))
    return law
