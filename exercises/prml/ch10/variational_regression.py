"""Variational linear regression [10.87–10.89]: its inputs, and means of its log densities."""

from typing import Annotated, Any

import numpy as np
import scipy

from checker.model import Array, Dim, covariances, matrices, positives, vectors
from checker.numeric import log_normal, under_gamma, under_gaussian
from checker.numeric.weighted import WeightedPoints

N, M = Dim("N", max=6), Dim("M")
Design = Annotated[Array, matrices(N, M)]
Targets = Annotated[Array, vectors(N)]
Mean = Annotated[Array, vectors(M)]
Covariance = Annotated[Array, covariances(M)]
Shape = Annotated[float, positives(0.6, 8.0)]
Rate = Annotated[float, positives()]


def known(precision: float) -> WeightedPoints:
    return WeightedPoints(np.array([precision]), np.zeros(1))


def mean_log_noise(errors: Array, precision: WeightedPoints) -> Any:
    """For each row of `errors`, the mean over the precision of ln N(row | 0, I/precision)."""
    log_densities = scipy.stats.norm.logpdf(errors[..., None], scale=precision.points**-0.5)
    return log_densities.sum(axis=1) @ precision.shares


def mean_log_gamma(a: float, b: float, shape: float, rate: float) -> Any:
    """The mean of ln Gam(· | shape, rate) under Gam(a, b)."""
    return under_gamma(a, b).expect(lambda x: scipy.stats.gamma.logpdf(x, shape, scale=1 / rate))


def weight_terms(
    Phi: Array, t: Array, m: Array, S: Array, alpha: WeightedPoints, beta: WeightedPoints
) -> tuple[float, float, float]:
    """E[ln p(t | w, β)], E[ln p(w | α)] and −E[ln q(w)], for q(w) = N(m, S)."""
    q = under_gaussian(m, S, order=2)
    return (
        q.expect(lambda w: mean_log_noise(t - w @ Phi.T, beta)),
        q.expect(lambda w: mean_log_noise(w, alpha)),
        -q.expect(lambda w: log_normal(w, m, S)),
    )
