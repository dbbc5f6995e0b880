"""Inputs observed with error.

A target t_n depends on a true scalar input z_n, which is seen only as x_n = z_n + ξ_n. The error
ξ_n has the density g. The arrays X and t hold the N values x_n and t_n. Averaged over what the
true inputs may have been, a function y has the error

    E = ½ ∑ₙ ∫ (y(x_n − ξ) − t_n)² g(ξ) dξ.    [6.99]

Minimise E over all functions y, and show that the best is a Nadaraya–Watson estimator:
y(z) = ∑ₙ k_n(z) t_n [6.45].

g need not be symmetric. z is a number that could be the true input of at least one observation.

Erratum: The book expects the kernel [6.46], which is the answer only when g is symmetric.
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
def input_error_weights(z: Query, X: Sites, g: SkewedDensity) -> Array:
    """Return the N values k_n(z)."""


input_error_weights.case("the worked example", z=1, X=WORKED_INPUTS, g=WORKED_DENSITY)
input_error_weights.case("a single training point", N=1)


@input_error_weights.verifier
def by_unit_targets(z: float, X: Array, g: Density) -> Array:
    return np.asarray(lattice_minimiser(z, X, np.eye(len(X)), g, np.subtract))


@part
def input_error_regression(z: Query, X: Sites, t: Targets, g: SkewedDensity) -> float:
    """Return y(z) for the y that minimises E."""


input_error_regression.case(
    "the worked example", z=1, X=WORKED_INPUTS, t=WORKED_TARGETS, g=WORKED_DENSITY
)


@input_error_regression.verifier
def by_least_squares(z: float, X: Array, t: Array, g: Density) -> float:
    return float(lattice_minimiser(z, X, t, g, np.subtract))
