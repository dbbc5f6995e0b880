"""Variational mixture: the expected quadratic form.

A Gaussian component in D dimensions has an uncertain mean μ and precision Λ. Λ follows a Wishart
distribution with scale W and ν > D − 1 degrees of freedom, whose mean is νW. Given Λ, μ follows
N(m, (βΛ)⁻¹).

Find the mean of (x − μ)ᵀΛ(x − μ) over both μ and Λ, for a fixed point x [10.64].
"""

from typing import Annotated, Any

import numpy as np

from checker.model import Array, Draw, covariances, part, positives, vectors
from exercises.prml.ch10.variational_mixture import (
    MANY_DEGREES,
    UNIT,
    D,
    GaussWishart,
    Point,
    gauss_wishart,
)
from exercises.prml.ch10.variational_mixture_averages import under_gauss_wishart


def component(draw: Draw) -> dict[str, Any]:
    return gauss_wishart(draw, MANY_DEGREES)._asdict()


Strength = Annotated[float, positives().taken_from(component, "beta")]
Centre = Annotated[Array, vectors(D, scale=UNIT).taken_from(component, "m")]
WishartScale = Annotated[Array, covariances(D).taken_from(component, "W")]
Degrees = Annotated[float, positives().taken_from(component, "nu")]


@part
def expected_quadratic(x: Point, beta: Strength, m: Centre, W: WishartScale, nu: Degrees) -> float:
    """Return E[(x − μ)ᵀΛ(x − μ)], where beta is β and nu is ν.

    x and m have shape (D,) and W has shape (D, D), also when D = 1.
    """


expected_quadratic.case("one with x = m", x=[1, -0.5, 2], m=[1, -0.5, 2])
expected_quadratic.case("one with ν just above D − 1", D=2, nu=1.4)


@expected_quadratic.verifier
def by_quadrature(x: Array, beta: float, m: Array, W: Array, nu: float) -> float:
    at, weights = under_gauss_wishart(GaussWishart(beta, m, W, nu))
    return float(weights @ np.einsum("pi,pij,pj->p", x - at.mu, at.precision, x - at.mu))
