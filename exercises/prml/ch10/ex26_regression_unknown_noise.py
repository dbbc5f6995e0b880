"""Variational linear regression with an unknown noise precision.

Φ is a design matrix of shape (N, M), called Phi in code, and t holds the N targets. The model is

    p(t | w, β) = N(t | Φw, I/β),    p(w | α) = N(w | 0, I/α),
    p(α) = Gam(α | a0, b0),          p(β) = Gam(β | c0, d0),

where Gam(x | a, b) = b^a x^(a−1) e^(−bx) / Γ(a). prior is the tuple (a0, b0, c0, d0). Approximate
the posterior by

    q = N(w | m, S) Gam(α | a, b) Gam(β | c, d).

With the other factors fixed, the logarithm of the best factor is the mean of ln p(t, w, α, β) under
the others, plus a constant [10.9]. Derive the updates, the bound and the predictive moments. The
factors that you are given need not be the best ones. Logarithms are natural.

Erratum: Early printings of the book have an error in [10.110], one of the terms of the bound.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np
import scipy

from checker.model import Array, Draw, Tolerance, data, part, positives, vectors
from checker.numeric import under_gamma, under_gaussian
from checker.numeric.pictures import gaussians
from exercises.prml.ch10.variational_regression import (
    Covariance,
    Design,
    M,
    Mean,
    Rate,
    Shape,
    Targets,
    mean_log_gamma,
    mean_log_noise,
    weight_terms,
)
from exercises.prml.fitted_factors import fit_gamma, fit_gaussian

Hyperparameters = tuple[float, float, float, float]


def _prior(draw: Draw) -> Any:
    return tuple(draw(positives()) for _ in range(4))


Prior = Annotated[Hyperparameters, data("tuple (a0, b0, c0, d0) of positive numbers", _prior)]


class WeightFactor(NamedTuple):
    m: Array
    S: Array


@part
def update_w(Phi: Design, t: Targets, a: Shape, b: Rate, c: Shape, d: Rate) -> WeightFactor:
    """Return (m, S), the mean, of shape (M,), and the covariance, (M, M), of the best q(w)."""


@update_w.verifier
def by_averaging_over_the_precisions(
    Phi: Array, t: Array, a: float, b: float, c: float, d: float
) -> WeightFactor:
    alpha, beta = under_gamma(a, b), under_gamma(c, d)
    q = fit_gaussian(
        lambda w: mean_log_noise(t - w @ Phi.T, beta) + mean_log_noise(w, alpha), Phi.shape[1]
    )
    return WeightFactor(q.mean, q.cov)


update_w.picture(gaussians("w", "m", "S"))


class PrecisionFactors(NamedTuple):
    a: float
    b: float
    c: float
    d: float


@part
def update_precisions(
    Phi: Design, t: Targets, m: Mean, S: Covariance, prior: Prior
) -> PrecisionFactors:
    """Return (a, b, c, d), the shape and rate of the best q(α), and then of the best q(β)."""


@update_precisions.verifier
def by_averaging_over_the_weights(
    Phi: Array, t: Array, m: Array, S: Array, prior: Hyperparameters
) -> PrecisionFactors:
    q = under_gaussian(m, S, order=2)

    def best(errors: Array, shape: float, rate: float) -> tuple[float, float]:
        def log_factor(precision: Array) -> Any:
            noise = scipy.stats.norm.logpdf(errors[..., None], scale=precision**-0.5).sum(axis=1)
            return q.shares @ noise + scipy.stats.gamma.logpdf(precision, shape, scale=1 / rate)

        return fit_gamma(log_factor)

    return PrecisionFactors(*best(q.points, *prior[:2]), *best(t - q.points @ Phi.T, *prior[2:]))


@part
def regression_bound(
    Phi: Design,
    t: Targets,
    m: Mean,
    S: Covariance,
    a: Shape,
    b: Rate,
    c: Shape,
    d: Rate,
    prior: Prior,
) -> float:
    """Return the bound L = E[ln p(t, w, α, β)] − E[ln q(w, α, β)], with both means under q."""


@regression_bound.verifier
def by_quadrature(
    Phi: Array,
    t: Array,
    m: Array,
    S: Array,
    a: float,
    b: float,
    c: float,
    d: float,
    prior: Hyperparameters,
) -> Any:
    weights = sum(weight_terms(Phi, t, m, S, under_gamma(a, b), under_gamma(c, d)))
    priors = mean_log_gamma(a, b, *prior[:2]) + mean_log_gamma(c, d, *prior[2:])
    return weights + priors - mean_log_gamma(a, b, a, b) - mean_log_gamma(c, d, c, d)


class Prediction(NamedTuple):
    # Its terms may cancel to 0, which leaves it no scale of its own.
    mean: Annotated[float, Tolerance(absolute=1e-9)]
    var: float


@part
def predictive_moments(
    phi: Annotated[Array, vectors(M)],
    m: Mean,
    S: Covariance,
    c: Annotated[float, positives(2.5, 8.0)],
    d: Rate,
) -> Prediction:
    """Return (mean, var) for a new target t ~ N(wᵀφ, 1/β), with w and β drawn from q.

    φ is phi. That distribution is not Gaussian. Give its exact mean and variance. c is above 1.
    """


@predictive_moments.verifier
def over_a_grid_of_targets(phi: Array, m: Array, S: Array, c: float, d: float) -> Prediction:
    w, beta, noise = under_gaussian(m, S, order=2), under_gamma(c, d), under_gaussian(0, 1)
    targets = np.add.outer(w.points @ phi, np.outer(beta.points**-0.5, noise.points))
    shares = np.einsum("i,j,k->ijk", w.shares, beta.shares, noise.shares)
    mean = np.sum(shares * targets)
    return Prediction(mean, np.sum(shares * (targets - mean) ** 2))
