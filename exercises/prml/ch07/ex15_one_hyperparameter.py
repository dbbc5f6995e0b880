"""Isolating one hyperparameter.

The design matrix Φ, called Phi, has shape (N, M), and the targets t have shape (N,). In relevance
vector regression, the M weights w have the likelihood and the prior

    p(t | w) = N(t | Φw, β⁻¹I),   p(w) = N(w | 0, A⁻¹),   A = diag(α),

where N(x | mean, covariance) is the Gaussian density. The precisions α, called alpha and of shape
(M,), and β, called beta, are positive. N may be less than M, and t may be in any units.

The log evidence is L = ln N(t | 0, C), with C = β⁻¹I + ΦA⁻¹Φᵀ. Let u be column i of Φ, and let C₋
and L₋ be C and L for the model without that column. The column's sparsity and quality are

    s = uᵀC₋⁻¹u,   q = uᵀC₋⁻¹t.

Show that L = L₋ + λ, where λ depends on α_i, s and q alone [7.96, 7.97].

Erratum: The book's exercise writes α_n for α_i, and the bars round the scalar in [7.94] are plain
brackets.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np

from checker.model import Array, Draw, indices, part, positives, reals, rounded, vectors
from checker.numeric import gradient, hessian
from exercises.prml.ch07.rvm import (
    DESIGNS,
    NOISE_PRECISIONS,
    UNIT,
    WEIGHT_PRECISIONS,
    Design,
    M,
    N,
    NoisePrecision,
    Targets,
    WeightPrecisions,
    log_marginal,
    target_covariance,
)
from exercises.prml.units import precisions

Column = Annotated[int, indices(M)]


class Factors(NamedTuple):
    s: float
    q: float


@part
def sparsity_quality(
    Phi: Design, t: Targets, alpha: WeightPrecisions, beta: NoisePrecision, i: Column
) -> Factors:
    """Return (s, q) for column i, counted from 0. It may be the only column."""


@sparsity_quality.verifier
def by_the_likelihood_of_one_weight(
    Phi: Array, t: Array, alpha: Array, beta: float, i: int
) -> Factors:
    def log_likelihood(w_i: Array) -> float:
        """With the other weights integrated out."""
        return log_marginal(np.delete(Phi, i, 1), t - w_i * Phi[:, i], np.delete(alpha, i), beta)

    slope, curvature = (of(log_likelihood, 0.0, beta**-0.5) for of in (gradient, hessian))
    return Factors(-float(curvature), float(slope))


def added_column(draw: Draw) -> dict[str, Any]:
    """s and q come first, and the column and the targets are made to fit them."""
    Phi, alpha, beta = draw(DESIGNS), draw(WEIGHT_PRECISIONS), draw(NOISE_PRECISIONS)
    alpha_i, s = (draw(precisions(positives(), UNIT)) for _ in range(2))
    q = rounded(draw(reals(-3.0, 3.0)) / draw(UNIT))
    C_minus = target_covariance(Phi, alpha, beta)
    u, t = draw(vectors(N)), draw(vectors(N, scale=UNIT))
    u = u * np.sqrt(s / (u @ np.linalg.solve(C_minus, u)))
    t = t + u * (q - u @ np.linalg.solve(C_minus, t)) / s
    model = {"Phi": Phi, "t": t, "alpha": alpha, "beta": beta, "C_minus": C_minus}
    return model | {"u": u, "alpha_i": alpha_i, "s": s, "q": q}


Precision = Annotated[float, positives().taken_from(added_column, "alpha_i")]
Sparsity = Annotated[float, positives().taken_from(added_column, "s")]
Quality = Annotated[float, reals().taken_from(added_column, "q")]


@part
def rvm_lambda(alpha_i: Precision, s: Sparsity, q: Quality) -> float:
    """Return λ = L − L₋, from the finite precision alpha_i, s and q. Logarithms are natural."""


@rvm_lambda.verifier
def by_subtracting_evidences(
    Phi: Array, t: Array, alpha: Array, beta: float, u: Array, alpha_i: float
) -> float:
    with_column = log_marginal(np.c_[Phi, u], t, np.r_[alpha, alpha_i], beta)
    return with_column - log_marginal(Phi, t, alpha, beta)
