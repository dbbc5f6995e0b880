"""Sparsity and quality without an N × N inverse.

In relevance vector regression, the design matrix Φ has shape (N, M) and holds the columns that are
in the model. Their weights have the prior precision A = diag(α), and the N targets t have the
noise precision β. The posterior covariance of the weights and the covariance of the targets are

    Σ = (A + βΦᵀΦ)⁻¹,   C = β⁻¹I + ΦA⁻¹Φᵀ.

To score a candidate column u, the fast training algorithm needs

    S = uᵀC⁻¹u,   Q = uᵀC⁻¹t.

Use the Woodbury identity to write them with Σ, and with no other inverse [7.106, 7.107].

Erratum: The book's exercise indexes S and Q by n where the text has i, and cites their equations in
the order Q, S.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np

from checker.model import Array, Draw, covariances, part, vectors
from exercises.prml.ch07.rvm import (
    DESIGNS,
    NOISE_PRECISIONS,
    WEIGHT_PRECISIONS,
    M,
    N,
    draw_targets,
    target_covariance,
)


def candidate(draw: Draw) -> dict[str, Any]:
    """In every other case, the candidate is already in the model."""
    Phi, alpha, beta = draw(DESIGNS), draw(WEIGHT_PRECISIONS), draw(NOISE_PRECISIONS)
    u = (Phi if draw.number % 2 else draw(DESIGNS))[:, draw.rng.integers(draw(M))]
    t = draw_targets(draw, np.c_[Phi, u], np.r_[alpha, alpha.mean()], beta)
    Sigma = np.linalg.inv(np.diag(alpha) + beta * Phi.T @ Phi)
    return {
        "u": u,
        "Phi": Phi,
        "Sigma": (Sigma + Sigma.T) / 2,
        "t": t,
        "alpha": alpha,
        "beta": beta,
    }


Candidate = Annotated[Array, vectors(N).taken_from(candidate, "u")]
Design = Annotated[Array, DESIGNS.taken_from(candidate, "Phi")]
Covariance = Annotated[Array, covariances(M).taken_from(candidate, "Sigma")]
Targets = Annotated[Array, vectors(N).taken_from(candidate, "t")]
NoisePrecision = Annotated[float, NOISE_PRECISIONS.taken_from(candidate, "beta")]


class Factors(NamedTuple):
    S: float
    Q: float


@part
def S_and_Q(
    u: Candidate, Phi: Design, Sigma: Covariance, t: Targets, beta: NoisePrecision
) -> Factors:
    """Return (S, Q), from Φ = Phi, Σ = Sigma and β = beta. You are not given α.

    u and t have shape (N,). u may or may not be a column of Phi.
    """


@S_and_Q.verifier
def by_solving_with_c(u: Array, Phi: Array, t: Array, alpha: Array, beta: float) -> Factors:
    solved = np.linalg.solve(target_covariance(Phi, alpha, beta), u)
    return Factors(float(solved @ u), float(solved @ t))
