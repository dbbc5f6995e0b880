"""Kernel density estimation, and why it fails in many dimensions.

A kernel density estimate is a mixture with one component for each data point. From points
x_1, …, x_N in D dimensions and a bandwidth h > 0, it is

    p̂(x) = (1/N) ∑_n k(x − x_n),

where k(u) is proportional to exp(−‖u‖²/(2h²)) and has the integral 1 over all of space.

In the last two parts, the data are independent draws from the standard Gaussian,
p(x) = (2π)^(−D/2) exp(−‖x‖²/2). Then p̂(x) is random, and its error can be found exactly.
"""

from collections.abc import Callable
from typing import Annotated, NamedTuple

import numpy as np

from checker.model import (
    Array,
    Dim,
    Draw,
    Scale,
    called_at,
    matrices,
    part,
    positives,
    rounded,
    sizes,
    vectors,
)
from checker.model.answers import DensityValue

DIMENSION, POINTS, UNIT = Dim("D", max=4), Dim("N", max=6), Scale()
Where = Annotated[Array, called_at(vectors(DIMENSION, scale=UNIT), times=16)]
Data = Annotated[Array, matrices(POINTS, DIMENSION, scale=UNIT)]
Width = Annotated[float, positives(0.3, 2, scale=UNIT)]
Place = Annotated[Array, vectors(DIMENSION)]
Bandwidth = Annotated[float, positives(0.1, 1.5)]
Count = Annotated[int, sizes(Dim("N", max=500))]
Dimensions = Annotated[int, sizes(Dim("D", max=12))]

# In units of h, fine enough for the trapezoid rule to be exact to rounding.
_OFFSETS = np.linspace(-12, 12, 241)


class Error(NamedTuple):
    bias: float
    variance: float


def _kernel(h: float) -> Callable[[Array], Array]:
    """One coordinate's factor of k, normalised numerically."""
    mass = np.trapezoid(np.exp(-(_OFFSETS**2) / 2), h * _OFFSETS)
    return lambda u: np.exp(-((u / h) ** 2) / 2) / mass


@part
def kde_density(x: Where, X: Data, h: Width) -> DensityValue:
    """Return p̂(x). x has shape (D,), and X has the data as rows, in any units."""


@kde_density.verifier
def by_coordinates(X: Data, h: Width) -> Callable[[Array], float]:
    return lambda x: float(_kernel(h)(x - X).prod(axis=1).mean())


@part
def kde_bias_variance(x: Place, N: Count, h: Bandwidth) -> Error:
    """Return (bias, variance): E[p̂(x)] − p(x) and the variance of p̂(x), at x of shape (D,)."""


@kde_bias_variance.verifier
def by_quadrature(x: Array, N: int, h: float) -> Error:
    kernel, standard, u = _kernel(h), _kernel(1), h * _OFFSETS
    # Both the kernel and the data factorise over the coordinates.
    first, second = (
        np.trapezoid(kernel(u) ** power * standard(x[:, None] - u), u).prod() for power in (1, 2)
    )
    return Error(first - standard(x).prod(), (second - first**2) / N)


def _floor(D: int, h: float) -> float:
    """The relative mean squared error at the origin, with data without end."""
    return float((by_quadrature(np.zeros(D), 1, h).bias / _kernel(1)(np.zeros(D)).prod()) ** 2)


def _reachable(draw: Draw) -> float:
    return float(rounded(_floor(draw["D"], draw["h"]) * draw(positives(1.2, 3))))


Narrow = Annotated[float, positives(0.15, 0.7)]
Goal = Annotated[float, positives().drawn_by(_reachable)]


@part
def kde_points_needed(D: Dimensions, h: Narrow, goal: Goal) -> float:
    """Return the N at which E[(p̂(0) − p(0))²] / p(0)² equals goal, in D dimensions.

    Treat N as a real number, and do not round it. The goal can always be reached. Once it
    passes, see how N grows with D at a goal of 0.1, even with the best h for each D.
    """


kde_points_needed.case("ten dimensions", D=10, h=0.25, goal=0.1)


@kde_points_needed.verifier
def by_quadrature_at_the_origin(D: int, h: float, goal: float) -> float:
    one_point = by_quadrature(np.zeros(D), 1, h).variance / _kernel(1)(np.zeros(D)).prod() ** 2
    return float(one_point / (goal - _floor(D, h)))
