"""Gaussian process regression with vector-valued targets.

Each target has Q components. The rows of X are N training inputs, and the rows of T their targets.

The book leaves open how the components depend on each other. Take them to be independent, and
alike: each is a function y(x) of its own, plus independent Gaussian noise of mean 0 and precision
beta. Each y has a Gaussian process prior with mean 0: its values at any inputs are jointly
Gaussian, and kernel(x, x′) is the covariance of y(x) and y(x′).

Find the distribution, given T, of the target at a new input.

Erratum: The book lists the training inputs up to x_(N+1), where it means x_N.
"""

from typing import Annotated, NamedTuple

import numpy as np

from checker.model import Array, Dim, matrices, part
from checker.numeric.pictures import gaussians
from exercises.prml.ch06.gp_regression import (
    N,
    NewInput,
    Precision,
    TrainingInputs,
    log_joint,
    target_covariance,
)
from exercises.prml.ch06.kernels import Kernel
from exercises.prml.fitted_factors import fit_gaussian

VectorTargets = Annotated[Array, matrices(N, Dim("Q"))]


class VectorPrediction(NamedTuple):
    mean: Array
    cov: Array


@part
def gp_predict_multi(
    kernel: Kernel, X: TrainingInputs, T: VectorTargets, beta: Precision, x_new: NewInput
) -> VectorPrediction:
    """Return (mean, cov), of shapes (Q,) and (Q, Q), for the target at x_new.

    kernel takes one pair of points at a time.
    """


@gp_predict_multi.verifier
def from_the_stacked_density(
    kernel: Kernel, X: Array, T: Array, beta: float, x_new: Array
) -> VectorPrediction:
    components = T.shape[1]
    joint_cov = np.kron(target_covariance(kernel, beta, X, x_new), np.eye(components))
    mean, cov, _ = fit_gaussian(log_joint(joint_cov, T.ravel()), components)
    return VectorPrediction(mean, cov)


gp_predict_multi.picture(gaussians("t", "mean", "cov"))
