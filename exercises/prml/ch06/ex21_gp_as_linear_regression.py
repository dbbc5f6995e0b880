"""A Gaussian process that equals Bayesian linear regression.

A linear model y(x) = wᵀphi(x) has M basis functions and the prior w ~ N(0, I/alpha). A target is
y(x) plus independent Gaussian noise of precision β. Row n of the design matrix Phi is phi(x_n), and
t holds the N targets.

Seen as a Gaussian process, the model has a kernel k(x, x′), the prior covariance of y(x) and
y(x′) [6.54]. The targets have the covariance C = K + I/β, with K_nm = k(x_n, x_m). At a new input x
the process predicts a target of mean kᵀC⁻¹t and variance k(x, x) + 1/β − kᵀC⁻¹k [6.66, 6.67],
where the vector k holds the k(x_n, x).

Show that these equal mᵀphi(x) and 1/β + phi(x)ᵀ S phi(x) [3.58, 3.59], where N(m, S) is the
posterior of w.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np

from checker.model import (
    Array,
    Dim,
    Draw,
    called_at,
    covariances,
    feature_maps,
    matrices,
    part,
    positives,
    vectors,
)
from checker.numeric import log_normal, under_gaussian
from checker.numeric.pictures import gaussians
from exercises.prml.ch06.gp_regression import N, Targets
from exercises.prml.ch06.kernels import D, FeatureMap, KernelFunction
from exercises.prml.fitted_factors import fit_gaussian

M = Dim("M")


def _noise(draw: Draw) -> dict[str, Any]:
    Phi, beta = draw["Phi"], draw(positives(0.5, 8.0))
    inverse = np.linalg.inv(Phi @ Phi.T / draw["alpha"] + np.eye(len(Phi)) / beta)
    return {"beta": beta, "C_inv": (inverse + inverse.T) / 2}


Basis = Annotated[FeatureMap, feature_maps(D, M)]
PriorPrecision = Annotated[float, positives(0.3, 5.0)]
Design = Annotated[Array, matrices(N, M)]
TargetPrecision = Annotated[Array, covariances(N).taken_from(_noise, "C_inv")]
ReturnedKernel = Annotated[KernelFunction, called_at(vectors(D), vectors(D), times=4)]


class Posterior(NamedTuple):
    m: Array
    S: Array


@part
def equivalent_kernel(phi: Basis, alpha: PriorPrecision) -> ReturnedKernel:
    """Return the kernel k, as a function from two arrays of shape (D,) to a number."""


@equivalent_kernel.verifier
def by_averaging_over_the_prior(phi: FeatureMap, alpha: float) -> KernelFunction:
    def covariance(x: Array, other: Array) -> float:
        size = len(phi(x))
        weights = under_gaussian(np.zeros(size), np.eye(size) / alpha, order=2).points
        return float(np.cov(weights @ phi(x), weights @ phi(other), bias=True)[0, 1])

    return covariance


@part
def weight_posterior_from_gp(
    Phi: Design, C_inv: TargetPrecision, t: Targets, alpha: PriorPrecision
) -> Posterior:
    """Return (m, S), of shapes (M,) and (M, M). You are given C_inv = C⁻¹, but not β.

    N may be larger or smaller than M.
    """


weight_posterior_from_gp.case("a model with more weights than points", N=2, M=4)
weight_posterior_from_gp.case("a model with more points than weights", N=5, M=2)


@weight_posterior_from_gp.verifier
def by_bayes_rule(Phi: Array, t: Array, alpha: float, beta: float) -> Posterior:
    def log_posterior(w: Array) -> Array:
        return np.asarray(log_normal(w, 0.0, 1 / alpha) + log_normal(t, w @ Phi.T, 1 / beta))

    mean, cov, _ = fit_gaussian(log_posterior, Phi.shape[1])
    return Posterior(mean, cov)


weight_posterior_from_gp.picture(gaussians("w", "m", "S"))
