"""The predictive distribution of the relevance vector machine.

The design matrix Φ, called Phi, has shape (N, M), and the targets t have shape (N,). In relevance
vector regression, the M weights w have the likelihood and the prior

    p(t | w) = N(t | Φw, β⁻¹I),   p(w) = N(w | 0, A⁻¹),   A = diag(α),

where N(x | mean, covariance) is the Gaussian density. The precisions α, called alpha and of shape
(M,), and β, called beta, are positive. N may be less than M, and t may be in any units.

A new input has the features φ, and its target t* has the likelihood N(t* | wᵀφ, β⁻¹). Average that
over the posterior of w given t, and show that the result is Gaussian [7.90, 7.91]. The precisions
are taken as given, whether or not they maximise the evidence.
"""

from typing import Annotated, NamedTuple

import numpy as np

from checker.model import Array, part, vectors
from checker.numeric.pictures import gaussians
from exercises.gaussians import gaussian_from
from exercises.prml.ch07.rvm import (
    Design,
    M,
    NoisePrecision,
    Targets,
    WeightPrecisions,
    log_marginal,
)

NewFeatures = Annotated[Array, vectors(M)]


class Prediction(NamedTuple):
    mean: float
    var: float


@part
def rvm_predict(
    phi_new: NewFeatures, Phi: Design, t: Targets, alpha: WeightPrecisions, beta: NoisePrecision
) -> Prediction:
    """Return (mean, var), the mean and variance of t* given t. phi_new is φ, of shape (M,)."""


@rvm_predict.verifier
def by_the_evidence_of_one_more_point(
    phi_new: Array, Phi: Array, t: Array, alpha: Array, beta: float
) -> Prediction:
    def log_density(t_new: Array) -> float:
        return log_marginal(np.vstack([Phi, phi_new]), np.r_[t, t_new], alpha, beta)

    mean, precision = gaussian_from(log_density, 1, beta**-0.5)
    return Prediction(mean.item(), 1 / precision.item())


rvm_predict.picture(gaussians("t", "mean", "var"))
