"""The precision of a Gaussian, for large N.

The N numbers in x are drawn independently from N(μ, 1/τ). The prior is

    μ | τ ~ N(μ₀, 1/(λ₀τ)),        τ ~ Gam(a₀, b₀)    [10.21–10.23],

where Gam(τ | a, b) ∝ τ^(a−1) e^(−bτ). In code, prior is the tuple (mu0, lam0, a0, b0). Approximate
the posterior by q(μ) q(τ). With one factor fixed, the logarithm of the best other factor is the
mean of ln p(x, μ, τ) under the fixed one, plus a constant [10.9].

Update the two factors until neither changes. Now let N → ∞, while the sample mean xbar and the
sample variance s2 = (1/N) ∑(x_n − xbar)² stay fixed. Show that the variance of q(τ) tends to 0, and
find how fast, and where q(τ) settles.

Erratum: Early printings of the book have an error in [10.28] and [10.29]. It does not affect these
limits.
"""

from typing import Annotated, NamedTuple

import numpy as np

from checker.model import part, positives, reals
from exercises.prml.ch10.univariate_gaussian import Hyperparameters, Model, Prior


class Limits(NamedTuple):
    mean: float
    scaled_variance: float


@part
def tau_limits(
    xbar: Annotated[float, reals()], s2: Annotated[float, positives()], prior: Prior
) -> Limits:
    """Return (mean, scaled_variance): the limits of E[τ] and of N·var[τ] under q(τ)."""


tau_limits.case("a tight sample", s2=1e-3)
tau_limits.case("a wide sample", s2=1e4)


@tau_limits.verifier
def at_a_huge_size(xbar: float, s2: float, prior: Hyperparameters) -> Limits:
    size = 1e13
    pair = xbar + np.sqrt(s2) * np.array([-1, 1])
    a, b = Model(pair, prior, copies=size / 2).settled_q_tau()
    return Limits(a / b, size * a / b**2)
