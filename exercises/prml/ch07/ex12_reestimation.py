"""Re-estimating the precisions.

The design matrix Φ, called Phi, has shape (N, M), and the targets t have shape (N,). In relevance
vector regression, the M weights w have the likelihood and the prior

    p(t | w) = N(t | Φw, β⁻¹I),   p(w) = N(w | 0, A⁻¹),   A = diag(α),

where N(x | mean, covariance) is the Gaussian density. The precisions α, called alpha and of shape
(M,), and β, called beta, are positive. N may be less than M, and t may be in any units.

The posterior is N(w | m, Σ), with Σ = (A + βΦᵀΦ)⁻¹ and m = βΣΦᵀt. Let γ_i = 1 − α_i Σ_ii. The log
evidence is L = ln N(t | 0, β⁻¹I + ΦA⁻¹Φᵀ).

Differentiate L, and turn the conditions for a maximum into re-estimation equations [7.87, 7.88].
"""

from typing import NamedTuple

import numpy as np

from checker.model import Array, part
from checker.numeric import gradient
from exercises.prml.ch07.reestimation import Precisions, reestimated_regression
from exercises.prml.ch07.rvm import Design, NoisePrecision, Targets, WeightPrecisions, log_marginal


class Gradient(NamedTuple):
    d_alpha: Array
    d_beta: float


@part
def evidence_gradient(
    Phi: Design, t: Targets, alpha: WeightPrecisions, beta: NoisePrecision
) -> Gradient:
    """Return (d_alpha, d_beta): the derivatives ∂L/∂α_i, of shape (M,), and ∂L/∂β."""


@evidence_gradient.verifier
def by_differences(Phi: Array, t: Array, alpha: Array, beta: float) -> Gradient:
    def stretched(factors: Array) -> float:
        return log_marginal(Phi, t, alpha * factors[:-1], beta * factors[-1])

    slopes = gradient(stretched, np.ones(len(alpha) + 1), step=4e-3)
    return Gradient(slopes[:-1] / alpha, slopes[-1] / beta)


@part
def reestimate(
    Phi: Design, t: Targets, alpha: WeightPrecisions, beta: NoisePrecision
) -> Precisions:
    """Return (alpha_new, beta_new), the precisions after one step from alpha and beta.

    Write ∂L/∂α_i = 0 and ∂L/∂β = 0 with the γ_i in place of every mention of Σ, so that the first
    holds only α_i, m_i and γ_i, and the second no α. Hold m and every γ_i at their old values,
    and solve for α_i and β. No m_i is 0.
    """


@reestimate.verifier
def by_maximising_with_gamma_held(Phi: Array, t: Array, alpha: Array, beta: float) -> Precisions:
    return reestimated_regression(Phi, t, alpha, beta)
