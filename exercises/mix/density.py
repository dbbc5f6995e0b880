"""A mixture of three different families.

A number x comes from component z = 0, 1 or 2, with the probabilities alpha[0], alpha[1] and
alpha[2]. The components need not be alike. Here they are:

    z = 0, Gaussian:      exp(−(x − mean)² / (2·variance)) / √(2π·variance)
    z = 1, exponential:   rate · exp(−rate·x)                                for x > 0
    z = 2, Gamma:         x^(shape−1) exp(−x/scale) / (Γ(shape) scale^shape)   for x > 0

The last two have the density 0 for x < 0. x may be negative, but is never 0. variance, rate, shape,
scale and the entries of alpha are positive.
"""

from collections.abc import Callable
from typing import Annotated

import numpy as np
import scipy

from checker.model import Array, Draw, called_at, distributions, part, positives, reals
from checker.model.answers import DensityValue
from checker.numeric import gradient


def _either_side(draw: Draw) -> float:
    return float(draw(reals(-2, -0.2) if draw.number % 4 == 3 else reals(0.2, 3)))


def _both_sides(draw: Draw) -> float:
    return float(draw(reals(-2, -0.2) if draw.rng.random() < 0.3 else reals(0.2, 3)))


Point = Annotated[float, reals().drawn_by(_either_side)]
EachPoint = Annotated[float, called_at(reals().drawn_by(_both_sides), times=16)]
Weights = Annotated[Array, distributions(3)]
Mean = Annotated[float, reals(-1, 2)]
Variance = Annotated[float, positives(0.5, 4)]
Positive = Annotated[float, positives(0.4, 3)]


@part
def three_family_density(
    x: EachPoint,
    alpha: Weights,
    mean: Mean,
    variance: Variance,
    rate: Positive,
    shape: Positive,
    scale: Positive,
) -> DensityValue:
    """Return the density p(x) when z is not observed."""


@three_family_density.verifier
def by_differencing_the_cdf(
    alpha: Array, mean: float, variance: float, rate: float, shape: float, scale: float
) -> Callable[[float], float]:
    return lambda x: float(_masses_per_length(x, alpha, mean, variance, rate, shape, scale).sum())


@part
def three_family_responsibilities(
    x: Point,
    alpha: Weights,
    mean: Mean,
    variance: Variance,
    rate: Positive,
    shape: Positive,
    scale: Positive,
) -> Array:
    """Return the responsibilities p(z = k | x), with shape (3,)."""


@three_family_responsibilities.verifier
def by_shares_of_a_short_interval(
    x: float, alpha: Array, mean: float, variance: float, rate: float, shape: float, scale: float
) -> Array:
    masses = _masses_per_length(x, alpha, mean, variance, rate, shape, scale)
    return np.asarray(masses / masses.sum())


def _masses_per_length(
    x: float, alpha: Array, mean: float, variance: float, rate: float, shape: float, scale: float
) -> Array:
    """The slope of P(z = k and X ≤ x), for each k."""

    def masses_below(t: float) -> Array:
        gaussian = scipy.special.ndtr((t - mean) / variance**0.5)
        # An exponential is a Gamma of shape 1.
        gammas = scipy.special.gammainc([1, shape], max(t, 0) * np.array([rate, 1 / scale]))
        return np.asarray(alpha * np.append(gaussian, gammas))

    return gradient(masses_below, x, step=0.004)
