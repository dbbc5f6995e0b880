"""Joint prediction at several inputs.

A function y has a Gaussian process prior with mean 0: its values at any inputs are jointly
Gaussian, and kernel(x, x′) is the covariance of y(x) and y(x′). A target is y(x) plus Gaussian
noise of mean 0 and precision beta, drawn independently for each target. The rows of X are N
training inputs, and t holds their targets.

Find the joint distribution, given t, of the targets at L new inputs. Show that each one's marginal
is the prediction for that input alone [6.66, 6.67].
"""

from typing import Annotated, NamedTuple

from checker.model import Array, Dim, matrices, part
from checker.numeric.pictures import gaussians
from exercises.prml.ch06.gp_regression import (
    Precision,
    Targets,
    TrainingInputs,
    log_joint,
    target_covariance,
)
from exercises.prml.ch06.kernels import D, Kernel
from exercises.prml.fitted_factors import fit_gaussian

L = Dim("L")
NewInputs = Annotated[Array, matrices(L, D, -1.5, 1.5)]


class JointPrediction(NamedTuple):
    mean: Array
    cov: Array


@part
def gp_predict_joint(
    kernel: Kernel, X: TrainingInputs, t: Targets, beta: Precision, X_new: NewInputs
) -> JointPrediction:
    """Return (mean, cov), of shapes (L,) and (L, L), for the targets at the rows of X_new.

    kernel takes one pair of points at a time. Inputs may repeat.
    """


gp_predict_joint.case("a repeated new input", X=[[0], [1], [-1]], X_new=[[0.4], [0.4]])


@gp_predict_joint.verifier
def from_the_joint_density(
    kernel: Kernel, X: Array, t: Array, beta: float, X_new: Array
) -> JointPrediction:
    joint_cov = target_covariance(kernel, beta, X, X_new)
    mean, cov, _ = fit_gaussian(log_joint(joint_cov, t), len(X_new))
    return JointPrediction(mean, cov)


gp_predict_joint.picture(gaussians("t", "mean", "cov"))
