"""Noise added to the inputs.

The arrays X and t hold N scalar inputs x_n and their targets t_n. Noise ξ with the density nu is
added to each input, so that a function y has the error

    E = ½ ∑ₙ ∫ (y(x_n + ξ) − t_n)² nu(ξ) dξ.    [6.39]

Minimise E over all functions y, and show that the best has the form y(x) = ∑ₙ t_n h_n(x) [6.40].

nu need not be symmetric. x is a number that the noise can reach from at least one input.

Erratum: The book prints y(x_n) on the left of [6.40], in place of y(x).
"""

import numpy as np

from checker.model import Array, part
from exercises.prml.ch06.noisy_inputs import (
    WORKED_DENSITY,
    WORKED_INPUTS,
    WORKED_TARGETS,
    Density,
    Query,
    Sites,
    SkewedDensity,
    Targets,
    lattice_minimiser,
)


@part
def input_noise_basis(x: Query, X: Sites, nu: SkewedDensity) -> Array:
    """Return the N values h_n(x)."""


input_noise_basis.case("the worked example", x=1, X=WORKED_INPUTS, nu=WORKED_DENSITY)
input_noise_basis.case("a single training point", N=1)


@input_noise_basis.verifier
def by_unit_targets(x: float, X: Array, nu: Density) -> Array:
    return np.asarray(lattice_minimiser(x, X, np.eye(len(X)), nu, np.add))


@part
def input_noise_regression(x: Query, X: Sites, t: Targets, nu: SkewedDensity) -> float:
    """Return y(x) for the y that minimises E."""


input_noise_regression.case(
    "the worked example", x=1, X=WORKED_INPUTS, t=WORKED_TARGETS, nu=WORKED_DENSITY
)


@input_noise_regression.verifier
def by_least_squares(x: float, X: Array, t: Array, nu: Density) -> float:
    return float(lattice_minimiser(x, X, t, nu, np.add))
