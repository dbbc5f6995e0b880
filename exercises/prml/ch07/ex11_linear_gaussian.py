"""The evidence, from the linear-Gaussian rule.

The design matrix Φ, called Phi, has shape (N, M), and the targets t have shape (N,). In relevance
vector regression, the M weights w have the likelihood and the prior

    p(t | w) = N(t | Φw, β⁻¹I),   p(w) = N(w | 0, A⁻¹),   A = diag(α),

where N(x | mean, covariance) is the Gaussian density. The precisions α, called alpha and of shape
(M,), and β, called beta, are positive. N may be less than M, and t may be in any units.

The linear-Gaussian rule [2.113–2.115] says that

    if    p(x) = N(x | μ, Λ⁻¹)   and   p(y | x) = N(y | Gx + h, R⁻¹),
    then  p(y) = N(y | Gμ + h, R⁻¹ + GΛ⁻¹Gᵀ).

Use it to find the distribution of t with w integrated out [7.85, 7.86].
"""

from typing import NamedTuple

import numpy as np

from checker.model import Array, part
from checker.numeric.pictures import gaussians
from exercises.gaussians import gaussian_from
from exercises.prml.ch07.rvm import Design, NoisePrecision, WeightPrecisions, log_joint


class LinearGaussian(NamedTuple):
    mu: Array
    Lambda: Array
    G: Array
    h: Array
    R: Array


class Marginal(NamedTuple):
    mean: Array
    C: Array


@part
def as_linear_gaussian(
    Phi: Design, alpha: WeightPrecisions, beta: NoisePrecision
) -> LinearGaussian:
    """Return (mu, Lambda, G, h, R), which make the rule's x the weights and its y the targets.

    All are full arrays, of shapes (M,), (M, M), (N, M), (N,) and (N, N).
    """


@part
def target_marginal(Phi: Design, alpha: WeightPrecisions, beta: NoisePrecision) -> Marginal:
    """Return (mean, C), of shapes (N,) and (N, N), such that p(t) = N(t | mean, C)."""


def _joint_moments(Phi: Array, alpha: Array, beta: float) -> tuple[Array, Array]:
    """The mean and covariance of w and t together, w first."""

    def log_density(both: Array) -> float:
        return float(log_joint(both[: len(alpha)], Phi, both[len(alpha) :], alpha, beta))

    mean, precision = gaussian_from(log_density, sum(Phi.shape), beta**-0.5)
    return mean, np.linalg.inv(precision)


@as_linear_gaussian.verifier
def by_regressing_t_on_w(Phi: Array, alpha: Array, beta: float) -> LinearGaussian:
    mean, cov = _joint_moments(Phi, alpha, beta)
    w, t = slice(len(alpha)), slice(len(alpha), None)
    Lambda = np.linalg.inv(cov[w, w])
    G = cov[t, w] @ Lambda
    R = np.linalg.inv(cov[t, t] - G @ cov[w, t])
    return LinearGaussian(mean[w], Lambda, G, mean[t] - G @ mean[w], R)


@target_marginal.verifier
def by_the_joint_density(Phi: Array, alpha: Array, beta: float) -> Marginal:
    mean, cov = _joint_moments(Phi, alpha, beta)
    t = slice(len(alpha), None)
    return Marginal(mean[t], cov[t, t])


target_marginal.picture(gaussians("t", "mean", "C"))
