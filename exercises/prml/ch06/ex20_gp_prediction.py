"""Prediction with a Gaussian process.

A function y has a Gaussian process prior with mean 0: its values at any inputs are jointly
Gaussian, and kernel(x, x′) is the covariance of y(x) and y(x′). A target is y(x) plus independent
Gaussian noise of mean 0 and precision beta. The rows of X are N training inputs, and t holds their
targets.

Write down the joint distribution of t and the target at a new input [6.65]. Condition on t to
find the predictive mean [6.66] and variance [6.67].
"""

from typing import NamedTuple

from checker.model import Array, part
from checker.numeric import quadrature
from checker.numeric.pictures import gaussians
from exercises.prml.ch06.gp_regression import (
    NewInput,
    Precision,
    Targets,
    TrainingInputs,
    log_joint,
    target_covariance,
)
from exercises.prml.ch06.kernels import Kernel


class Prediction(NamedTuple):
    mean: float
    var: float


@part
def gp_predict(
    kernel: Kernel, X: TrainingInputs, t: Targets, beta: Precision, x_new: NewInput
) -> Prediction:
    """Return (mean, var), two numbers: the mean and variance of the target at x_new, given t.

    kernel takes one pair of points at a time.
    """


gp_predict.case("a repeated input", X=[[0.5], [0.5], [-1]], x_new=[0.5])


@gp_predict.verifier
def by_quadrature(kernel: Kernel, X: Array, t: Array, beta: float, x_new: Array) -> Prediction:
    conditional = quadrature(log_joint(target_covariance(kernel, beta, X, x_new), t), 0, 10)
    return Prediction(conditional.mean[0], conditional.total_variance)


gp_predict.picture(gaussians("t", "mean", "var"))
