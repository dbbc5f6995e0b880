"""The posterior of the relevance vector machine.

The design matrix Φ, called Phi, has shape (N, M), and the targets t have shape (N,). In relevance
vector regression, the M weights w have the likelihood and the prior

    p(t | w) = N(t | Φw, β⁻¹I),   p(w) = N(w | 0, A⁻¹),   A = diag(α),

where N(x | mean, covariance) is the Gaussian density. The precisions α, called alpha and of shape
(M,), and β, called beta, are positive. N may be less than M, and t may be in any units.

Show that the posterior of w is Gaussian, and find its mean and covariance [7.81–7.83].

Erratum: In [7.79] the book conditions each factor on β⁻¹ where [7.76] has β; the model is the same.
After [7.83] it calls Φ a square kernel matrix, but with a bias column Φ has one more column than
rows.
"""

from typing import NamedTuple

import numpy as np

from checker.model import Array, part
from checker.numeric import quadrature
from checker.numeric.pictures import gaussians
from exercises.prml.ch07.rvm import (
    Design,
    NoisePrecision,
    Targets,
    WeightPrecisions,
    log_joint,
    weight_posterior,
)


class Posterior(NamedTuple):
    m: Array
    Sigma: Array


@part
def rvm_posterior(
    Phi: Design, t: Targets, alpha: WeightPrecisions, beta: NoisePrecision
) -> Posterior:
    """Return (m, Sigma), of shapes (M,) and (M, M), such that p(w | t) = N(w | m, Sigma)."""


@rvm_posterior.verifier
def by_curvature(Phi: Array, t: Array, alpha: Array, beta: float) -> Posterior:
    mode, precision = weight_posterior(Phi, t, alpha, beta)
    return Posterior(mode, np.linalg.inv(precision))


@rvm_posterior.verifier(when=lambda alpha: len(alpha) <= 2)
def by_quadrature(Phi: Array, t: Array, alpha: Array, beta: float) -> Posterior:
    density = quadrature(lambda w: log_joint(w, Phi, t, alpha, beta), 0 * alpha, 3 * beta**-0.5)
    return Posterior(density.mean, density.covariance)


rvm_posterior.picture(gaussians("w", "m", "Sigma"))
