"""The two factors for a univariate Gaussian.

The N numbers in x are drawn independently from N(μ, 1/τ). The prior is

    μ | τ ~ N(μ₀, 1/(λ₀τ)),        τ ~ Gam(a₀, b₀)    [10.21–10.23],

where Gam(τ | a, b) ∝ τ^(a−1) e^(−bτ). In code, prior is the tuple (mu0, lam0, a0, b0). Approximate
the posterior by q(μ) q(τ). With one factor fixed, the logarithm of the best other factor is the
mean of ln p(x, μ, τ) under the fixed one, plus a constant [10.9].

Show that q(μ) = N(μ | μ_N, 1/λ_N) and q(τ) = Gam(τ | a_N, b_N), and find their parameters
[10.26, 10.27, 10.29, 10.30].

Erratum: Early printings of the book have an error in [10.28] and [10.29].
"""

from typing import Annotated, NamedTuple

from checker.model import Array, part, positives, reals
from checker.numeric.pictures import gammas, gaussians
from exercises.prml.ch10.univariate_gaussian import Hyperparameters, Model, Prior, Sample

Precision = Annotated[float, positives()]


class MeanFactor(NamedTuple):
    mu_N: float
    lam_N: float


@part
def update_q_mu(x: Sample, prior: Prior, E_tau: Precision) -> MeanFactor:
    """Return (mu_N, lam_N), the mean and precision of the best q(μ), if q(τ) has the mean E_tau."""


update_q_mu.case("a very precise q(τ)", N=3, E_tau=1e6)


@update_q_mu.verifier
def by_averaging_over_tau(x: Array, prior: Hyperparameters, E_tau: float) -> MeanFactor:
    any_shape = 2.5
    return MeanFactor(*Model(x, prior).best_q_mu(any_shape, any_shape / E_tau))


update_q_mu.picture(gaussians("μ", "mu_N", "lam_N", is_precision=True))


class PrecisionFactor(NamedTuple):
    a_N: float
    b_N: float


@part
def update_q_tau(
    x: Sample, prior: Prior, mu_N: Annotated[float, reals()], lam_N: Precision
) -> PrecisionFactor:
    """Return (a_N, b_N), the shape and rate of the best q(τ).

    q(μ) has the mean mu_N and the precision lam_N. It need not be the best q(μ).
    """


update_q_tau.case("a long sample", N=100)


@update_q_tau.verifier
def by_averaging_over_mu(
    x: Array, prior: Hyperparameters, mu_N: float, lam_N: float
) -> PrecisionFactor:
    return PrecisionFactor(*Model(x, prior).best_q_tau(mu_N, lam_N))


update_q_tau.picture(gammas("τ", "a_N", "b_N"))
