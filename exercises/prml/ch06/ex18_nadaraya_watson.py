"""Nadaraya–Watson regression with Gaussian components.

The arrays X and t hold N scalar inputs x_n and their targets t_n. The joint density of an input x
and a target τ is modelled by one isotropic Gaussian on each training pair [6.42]:

    p(x, τ) = (1/N) ∑ₙ N(x | x_n, σ²) N(τ | t_n, σ²).

N(· | m, σ²) is the Gaussian density with mean m and standard deviation σ, which is sigma. Find the
conditional density p(τ | x), and its mean and variance. The inputs may be in any units.
"""

from collections.abc import Callable
from typing import Annotated, NamedTuple

import numpy as np

from checker.model import Array, Dim, Scale, called_at, part, positives, reals, vectors
from checker.model.answers import DensityValue
from checker.numeric import log_normal, quadrature
from checker.numeric.arrays import LogDensity

N = Dim("N", max=5)
UNIT = Scale()
Number = Annotated[float, reals(scale=UNIT)]
Target = Annotated[float, called_at(reals(scale=UNIT), times=16)]
Values = Annotated[Array, vectors(N, scale=UNIT)]
Width = Annotated[float, positives(0.5, 2.0, scale=UNIT)]


class Moments(NamedTuple):
    mean: float
    var: float


@part
def nw_density(t_new: Target, x: Number, X: Values, t: Values, sigma: Width) -> DensityValue:
    """Return p(τ | x) at τ = t_new."""


@nw_density.verifier
def joint_over_its_integral(x: float, X: Array, t: Array, sigma: float) -> Callable[[float], float]:
    log_joint = _log_joint(x, X, t, sigma)
    log_marginal = quadrature(log_joint, near=0, within=12 * sigma).log_mass
    return lambda t_new: float(np.exp(log_joint(np.array([[t_new]]))[0] - log_marginal))


@part
def nw_moments(x: Number, X: Values, t: Values, sigma: Width) -> Moments:
    """Return (mean, var), the mean and variance of τ given x."""


@nw_moments.verifier
def by_quadrature(x: float, X: Array, t: Array, sigma: float) -> Moments:
    conditional = quadrature(_log_joint(x, X, t, sigma), near=0, within=12 * sigma)
    return Moments(conditional.mean[0], conditional.total_variance)


def _log_joint(x: float, X: Array, t: Array, sigma: float) -> LogDensity:
    """ln p(x, τ) as a function of τ."""

    def log_density(targets: Array) -> Array:
        pairs = np.column_stack([np.full(len(targets), x), targets])
        components = log_normal(pairs[:, None, :], np.column_stack([X, t]), sigma**2)
        return np.asarray(np.logaddexp.reduce(components, axis=1) - np.log(len(X)))

    return log_density
