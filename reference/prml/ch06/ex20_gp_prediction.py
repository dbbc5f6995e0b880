import numpy as np

from checker.model import Array
from checker.proof import Proof, Sym, dot, identity, inv, quad, stack
from exercises.prml.ch06.ex20_gp_prediction import Prediction, gp_predict
from exercises.prml.ch06.kernels import KernelFunction as Kernel
from reference.prml.ch06.gp_regression import (
    derive_joint_solve,
    new_target_covariances,
    predict,
    training_covariance,
)


@gp_predict.derivation
def derive(proof: Proof, given: Sym, t: Sym, beta: Sym) -> tuple[Sym, Sym]:
    C = training_covariance(proof, given, beta)
    k, c = new_target_covariances(proof, given, beta)
    var = proof.define("var", c - quad(k, C))
    mean = proof.define("mean", dot(k, inv(C) * t))

    new, one = proof.scalar("t_new"), identity(1)
    targets, lower = stack(t, new * one), (new - mean) / var
    z = derive_joint_solve(proof, [[C, k], [k.T, c * one]], targets, lower * one)

    split = quad(t, C) + (new - mean) ** 2 / var
    title = "as a function of t_new, the joint exponent is that of N(mean, var)"
    proof.claim(title, dot(targets, z), split)
    proof.step("multiply block by block", quad(t, C) - mean * lower + new * lower)
    proof.step("the last two terms make a square", split)
    return mean, var


def _latent(kernel: Kernel, X: Array, t: Array, noise: float, x_new: Array) -> tuple[float, float]:
    mean, cov = predict(kernel, X, t, noise, np.atleast_2d(x_new))
    return mean.item(), cov.item()


@gp_predict.solution
def conditioned(kernel: Kernel, X: Array, t: Array, beta: float, x_new: Array) -> Prediction:
    mean, var = _latent(kernel, X, t, 1 / beta, x_new)
    return Prediction(mean, var + 1 / beta)


@gp_predict.slip
def variance_of_y(kernel: Kernel, X: Array, t: Array, beta: float, x_new: Array) -> Prediction:
    """Your var is that of y(x_new). The new target is noisy too."""
    return Prediction(*_latent(kernel, X, t, 1 / beta, x_new))


@gp_predict.slip
def exact_targets(kernel: Kernel, X: Array, t: Array, beta: float, x_new: Array) -> Prediction:
    """You invert the Gram matrix itself, as if the training targets had no noise."""
    mean, var = _latent(kernel, X, t, 0.0, x_new)
    return Prediction(mean, var + 1 / beta)


@gp_predict.slip
def beta_as_variance(kernel: Kernel, X: Array, t: Array, beta: float, x_new: Array) -> Prediction:
    """You treat beta as the variance of the noise. It is its precision."""
    return conditioned(kernel, X, t, 1 / beta, x_new)
