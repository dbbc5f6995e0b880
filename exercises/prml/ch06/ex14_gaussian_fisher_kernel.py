"""The Fisher kernel of a Gaussian.

The model is the Gaussian p(x | mu) = N(x | mu, S) in D dimensions. Its covariance S is fixed, so
the mean mu is the only parameter. Work out, in turn:

    the score               g(x) = ∇_mu ln p(x | mu)                        [6.32]
    the Fisher information  F = E[g(x) g(x)ᵀ], with x drawn from the model  [6.34]
    the Fisher kernel       k(x, x′) = g(x)ᵀ F⁻¹ g(x′)                      [6.33]

Vectors have shape (D,) and matrices (D, D), also when D = 1. The inputs may be in any units.
"""

from typing import Annotated, Any

import numpy as np

from checker.model import Array, Dim, Draw, Scale, covariances, part, rounded, vectors
from checker.numeric import gradient, log_normal, under_gaussian

D = Dim("D")
UNIT = Scale()


def _away_from_the_mean(draw: Draw) -> Any:
    """A score of exactly 0 would have no scale against which to judge rounding."""
    offset = draw.rng.choice([-1, 1], draw(D)) * draw(vectors(D, 0.1, 2.5, scale=UNIT))
    return rounded(draw["mu"] + offset)


Mean = Annotated[Array, vectors(D, scale=UNIT)]
Point = Annotated[Array, vectors(D).drawn_by(_away_from_the_mean)]
Cov = Annotated[Array, covariances(D, scale=UNIT)]


@part
def gaussian_mean_score(x: Point, mu: Mean, S: Cov) -> Array:
    """Return g(x)."""


@gaussian_mean_score.verifier
def score_by_differences(x: Array, mu: Array, S: Array) -> Array:
    return gradient(lambda mean: log_normal(x, mean, S), mu, step=np.sqrt(S[0, 0]))


@part
def fisher_information(S: Cov) -> Array:
    """Return F."""


@fisher_information.verifier
def information_by_cubature(S: Array) -> Array:
    mu = np.sqrt(np.diag(S))
    scores = score_by_differences(under_gaussian(mu, S, order=2).points, mu, S)
    return np.asarray(scores.T @ scores / len(scores))


@part
def fisher_kernel(x: Point, x2: Point, mu: Mean, S: Cov) -> float:
    """Return k(x, x2)."""


@fisher_kernel.verifier
def assembled_from_its_pieces(x: Array, x2: Array, mu: Array, S: Array) -> float:
    first, second = score_by_differences(np.array([x, x2]), mu, S)
    return float(first @ np.linalg.solve(information_by_cubature(S), second))
