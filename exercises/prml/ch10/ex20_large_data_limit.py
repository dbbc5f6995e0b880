"""Variational mixture: many points recover maximum likelihood.

{model}

The posterior of the parameters is approximated by

    q(π, μ, Λ) = Dir(π | α) ∏_k N(μ_k | m_k, (β_k Λ_k)⁻¹) W(Λ_k | W_k, ν_k),

where W is the Wishart distribution. Component k is responsible for N_k points, whose mean is x̄_k
and whose covariance is S_k. For a fixed prior (α0, β0, m0, W0, ν0), the updates are

    α_k = α0 + N_k,    β_k = β0 + N_k,    ν_k = ν0 + N_k,    m_k = (β0 m0 + N_k x̄_k) / β_k,
    W_k⁻¹ = W0⁻¹ + N_k S_k + (β0 N_k / β_k)(x̄_k − m0)(x̄_k − m0)ᵀ.

{moments}

Also ψ(t) − ln t → 0 as t → ∞ [10.241], and, with A = ∑_j α_j,

    var[π_k] = α_k (A − α_k) / (A² (A + 1)),    E[Λ⁻¹] = W⁻¹ / (ν − D − 1),
    var[Λ_ij] = ν (W_ij² + W_ii W_jj).

Let N → ∞ while f_k = N_k / N, x̄_k and S_k stay fixed. In code they are f[k], xbar[k] and S[k],
and every f_k is positive. Show that q concentrates on the maximum-likelihood solution, and find
how fast.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np
import scipy

from checker.model import (
    Array,
    Draw,
    covariances,
    distributions,
    matrices,
    part,
    rounded,
    stacked,
    vectors,
)
from exercises.prml.ch10.variational_mixture import UNIT, D, GaussWishart, K, with_model
from exercises.prml.ch10.variational_mixture_averages import (
    average_log_weights,
    average_weights,
    under_gauss_wishart,
)
from exercises.prml.ch10.variational_mixture_densities import log_likelihoods

__doc__ = with_model(__doc__)


def _near_the_means(draw: Draw) -> Any:
    return rounded(draw["xbar"].mean(axis=0) + draw(UNIT) * draw.rng.uniform(-1, 1, draw(D)))


Shares = Annotated[Array, distributions(K)]
Means = Annotated[Array, matrices(K, D, -1.0, 1.0, scale=UNIT)]
Scatters = Annotated[Array, stacked(K, covariances(D, scale=UNIT))]
NewPoint = Annotated[Array, vectors(D).drawn_by(_near_the_means)]


def _posterior(count: float, f: Array, xbar: Array, S: Array) -> tuple[Array, list[GaussWishart]]:
    """q after that many points, for an arbitrary prior in the data's units."""
    unit, size = np.sqrt(S[0, 0, 0]), xbar.shape[1]
    m0, laws = np.full(size, unit / 2), []
    for N_k, mean, scatter in zip(count * f, xbar, S, strict=True):
        beta, shift = 0.5 + N_k, mean - m0
        V = unit**2 * np.eye(size) + N_k * (scatter + 0.5 * np.outer(shift, shift) / beta)
        m = (0.5 * m0 + N_k * mean) / beta
        laws.append(GaussWishart(beta, m, np.linalg.inv(V), size + 0.5 + N_k))
    return 1.5 + count * f, laws


class LargeDataLimit(NamedTuple):
    E_Lambda: Array
    r: Array
    density: float


@part
def large_n_limit(f: Shares, xbar: Means, S: Scatters, x: NewPoint) -> LargeDataLimit:
    """Return the limits (E_Lambda, r, density), of shapes (K, D, D), (K,) and a number.

    E_Lambda[k] is that of E[Λ_k]. r is that of the point x's responsibilities, which sum to 1 and
    have ln r_k = E[ln π_k + ln N(x | μ_k, Λ_k⁻¹)] + const. density is that of the predictive
    density E[∑_k π_k N(x | μ_k, Λ_k⁻¹)].
    """


@large_n_limit.verifier
def by_extrapolation(f: Array, xbar: Array, S: Array, x: Array) -> LargeDataLimit:
    def after(count: float) -> tuple[Array, Array, Array]:
        alpha, laws = _posterior(count, f, xbar, S)
        precisions, logs, densities = [], [], []
        # Once q is narrow, the rule is right to order 1/N for any smooth function.
        for at, weights in map(under_gauss_wishart, laws):
            log_fit = log_likelihoods(x[None], at)[:, 0]
            precisions.append(np.tensordot(weights, at.precision, axes=1))
            logs.append(weights @ log_fit)
            densities.append(weights @ np.exp(log_fit))
        r = scipy.special.softmax(average_log_weights(alpha) + logs)
        return np.array(precisions), r, average_weights(alpha) @ densities

    # The errors fall as 1/N, so doubling N halves them.
    E_Lambda, r, density = (2 * b - a for a, b in zip(after(1e8), after(2e8), strict=True))
    return LargeDataLimit(E_Lambda, r, float(density))


class Spread(NamedTuple):
    var_pi: Array
    cov_mu: Array
    var_Lambda: Array


@part
def large_n_spread(f: Shares, S: Scatters) -> Spread:
    """Return the limits (var_pi, cov_mu, var_Lambda), of shapes (K,), (K, D, D) and (K, D, D).

    var_pi[k] is that of N·var[π_k], cov_mu[k] that of N·cov[μ_k], with Λ_k averaged out, and
    var_Lambda[k, i, j] that of N times the variance of entry (i, j) of Λ_k.
    """


@large_n_spread.verifier
def by_library_moments(f: Array, S: Array) -> Spread:
    count = 1e13
    alpha, laws = _posterior(count, f, np.zeros(S.shape[:2]), S)
    cov_mu = [scipy.stats.invwishart.mean(q.nu, np.linalg.inv(q.W)) / q.beta for q in laws]
    var_Lambda = [scipy.stats.wishart.var(q.nu, q.W) for q in laws]
    moments = scipy.stats.dirichlet.var(alpha), cov_mu, var_Lambda
    return Spread(*(count * np.array(moment) for moment in moments))
