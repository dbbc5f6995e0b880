import numpy as np
import sympy as sp

from checker.model import Array
from checker.proof import Proof, Sym, identity, inv, quad, square, stack, trace
from exercises.prml.ch06.ex23_gp_vector_targets import VectorPrediction, gp_predict_multi
from exercises.prml.ch06.kernels import KernelFunction as Kernel
from reference.prml.ch06.gp_regression import (
    derive_joint_solve,
    new_target_covariances,
    predict,
    training_covariance,
)


@gp_predict_multi.derivation
def derive(proof: Proof, given: Sym, T: Sym, beta: Sym) -> tuple[Sym, Sym]:
    C = training_covariance(proof, given, beta)
    k, c = new_target_covariances(proof, given, beta)
    var = proof.define("var", c - quad(k, C))
    mean = proof.define("mean", T.T * inv(C) * k)
    cov = proof.define("cov", var * identity(T.cols))

    new = proof.vector("t_new", T.cols)
    targets, lower = stack(T, new.T), (new - mean).T / var
    z = derive_joint_solve(proof, [[C, k], [k.T, c * identity(1)]], targets, lower)

    of_training = trace(T.T * inv(C) * T)
    split = of_training + quad(new - mean, cov)
    title = "the exponents of the independent columns add up to that of N(mean, cov) in t_new"
    proof.claim(title, trace(sp.MatMul(targets.T, z)), split)
    proof.step("each column gives one square", of_training + square(new - mean) / var)
    proof.step("all components have the same variance", split)
    return mean, cov


@gp_predict_multi.solution
def each_alike(kernel: Kernel, X: Array, T: Array, beta: float, x_new: Array) -> VectorPrediction:
    mean, cov = predict(kernel, X, T, 1 / beta, np.atleast_2d(x_new))
    return VectorPrediction(mean[0], (cov.item() + 1 / beta) * np.eye(T.shape[1]))


@gp_predict_multi.slip
def times_q(kernel: Kernel, X: Array, T: Array, beta: float, x_new: Array) -> VectorPrediction:
    """Your variances grow with the number of components. Each component is a process of its own."""
    mean, cov = each_alike(kernel, X, T, beta, x_new)
    return VectorPrediction(mean, len(mean) * cov)


@gp_predict_multi.slip
def every_entry(kernel: Kernel, X: Array, T: Array, beta: float, x_new: Array) -> VectorPrediction:
    """Your cov has the variance in every entry, which makes the components move as one."""
    mean, cov = each_alike(kernel, X, T, beta, x_new)
    return VectorPrediction(mean, np.full_like(cov, cov[0, 0]))


@gp_predict_multi.slip
def transposed(kernel: Kernel, X: Array, T: Array, beta: float, x_new: Array) -> VectorPrediction:
    """You read T the wrong way round. A row is one target, and a column is one component."""
    return each_alike(kernel, X, T.T, beta, x_new)
