"""Re-estimation with gamma hyperpriors.

The design matrix Φ, called Phi, has shape (N, M), and the targets t have shape (N,). In relevance
vector regression, the M weights w have the likelihood and the prior

    p(t | w) = N(t | Φw, β⁻¹I),   p(w) = N(w | 0, A⁻¹),   A = diag(α),

where N(x | mean, covariance) is the Gaussian density. The precisions α, called alpha and of shape
(M,), and β, called beta, are positive. N may be less than M, and t may be in any units.

The posterior is N(w | m, Σ), with Σ = (A + βΦᵀΦ)⁻¹ and m = βΣΦᵀt. Let γ_i = 1 − α_i Σ_ii. The log
evidence is L = ln N(t | 0, β⁻¹I + ΦA⁻¹Φᵀ).

Give each α_i the prior Gam(α_i | a, b), and β the prior Gam(β | c, d), where

    Gam(τ | a, b) = bᵃ τᵃ⁻¹ exp(−bτ) / Γ(a).

Derive re-estimation equations for the mode of the posterior density of α and β (not of their
logarithms), which maximises J = L + ∑_i ln Gam(α_i | a, b) + ln Gam(β | c, d).
"""

from typing import Annotated

import numpy as np

from checker.model import Array, part, positives
from exercises.prml.ch07.reestimation import Precisions, reestimated_regression
from exercises.prml.ch07.rvm import UNIT, Design, NoisePrecision, Targets, WeightPrecisions
from exercises.prml.units import variances

Shape = Annotated[float, positives(1.1, 4.0)]
Rate = Annotated[float, variances(positives(0.1, 2.0), UNIT)]


@part
def reestimate_map(
    Phi: Design,
    t: Targets,
    alpha: WeightPrecisions,
    beta: NoisePrecision,
    a: Shape,
    b: Rate,
    c: Shape,
    d: Rate,
) -> Precisions:
    """Return (alpha_new, beta_new), the precisions after one step from alpha and beta.

    Write ∂J/∂α_i = 0 and ∂J/∂β = 0 with the γ_i in place of every mention of Σ, so that the first
    holds no β and the second no α. Hold m and every γ_i at their old values, and solve for α_i
    and β. The shapes a and c are at least 1, and the rates b and d are positive.
    """


reestimate_map.case("one with nearly flat hyperpriors", N=4, M=2, a=1, b=1e-6, c=1, d=1e-6)


@reestimate_map.verifier
def by_maximising_with_gamma_held(
    Phi: Array, t: Array, alpha: Array, beta: float, a: float, b: float, c: float, d: float
) -> Precisions:
    shapes, rates = np.repeat([[a, c], [b, d]], [len(alpha), 1], axis=1)

    def log_hyperprior(precisions: Array) -> float:
        """Without its normalising constant."""
        return float((shapes - 1) @ np.log(precisions) - rates @ precisions)

    return reestimated_regression(Phi, t, alpha, beta, log_hyperprior)
