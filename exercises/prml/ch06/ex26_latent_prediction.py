"""The latent value of a Gaussian process classifier at a new input.

N latent values a have the prior N(0, C). The array t holds their labels, each 0 or 1, with
p(t_n = 1 | a_n) = σ(a_n) = 1/(1 + exp(−a_n)).

Laplace's method replaces the posterior of a by a Gaussian q(a) [6.86]. Its mean is the posterior's
mode â, and its precision is minus the Hessian of the log posterior there. The array s holds the
values σ(â_n).

The latent value a* at a new input has the prior variance c, and the array k holds its prior
covariances with a. So

    p(a* | a) = N(a* | kᵀC⁻¹a, c − kᵀC⁻¹k).    [6.78]

Find the mean [6.87] and variance [6.88] of a* under ∫ p(a* | a) q(a) da.
"""

from typing import Annotated, Any

import numpy as np

from checker.model import Array, Draw, choices, covariances, part, positives, vectors
from checker.numeric import under_gaussian
from exercises.prml.ch06.gp_classification import (
    N,
    SignedSum,
    latent_covariance,
    posterior_mode,
    posterior_precision,
)


def _classifier(draw: Draw) -> dict[str, Any]:
    joint, t = latent_covariance(draw, draw(N) + 1), draw(choices([0, 1], N))
    C, k, c = joint[:-1, :-1], joint[:-1, -1], joint[-1, -1]
    mode = posterior_mode(t, C)
    return {"C": C, "k": k, "c": c, "t": t, "â": mode, "s": 1 / (1 + np.exp(-mode))}


Covariances = Annotated[Array, vectors(N).taken_from(_classifier, "k")]
Variance = Annotated[float, positives().taken_from(_classifier, "c")]
Prior = Annotated[Array, covariances(N).taken_from(_classifier, "C")]
Labels = Annotated[Array, choices([0, 1], N).taken_from(_classifier, "t")]
PROBABILITIES = vectors(N, 0.01, 0.99).described("array of shape (N,), between 0 and 1")
Fitted = Annotated[Array, PROBABILITIES.taken_from(_classifier, "s")]


@part
def latent_mean(k: Covariances, t: Labels, s: Fitted) -> SignedSum:
    """Return the mean of a*. You are not given C."""


@latent_mean.verifier
def mean_by_cubature(k: Array, t: Array, C: Array) -> float:
    return float(_conditional_means(k, t, C).mean())


@part
def latent_var(k: Covariances, c: Variance, C: Prior, s: Fitted) -> float:
    """Return the variance of a*."""


@latent_var.verifier
def variance_by_cubature(k: Array, c: float, C: Array, t: Array) -> float:
    return float(c - k @ np.linalg.solve(C, k) + _conditional_means(k, t, C).var())


def _conditional_means(k: Array, t: Array, C: Array) -> Array:
    """The mean of p(a* | a), at points that stand for q(a)."""
    mode = posterior_mode(t, C)
    points = under_gaussian(mode, np.linalg.inv(posterior_precision(mode, t, C)), order=2).points
    return np.asarray(points @ np.linalg.solve(C, k))
