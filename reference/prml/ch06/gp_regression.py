"""Gaussian process regression: conditioning on the training targets, derived and computed."""

import numpy as np
import sympy as sp

from checker.model import Array, covariances, positives, vectors
from checker.proof import Proof, Sym, identity, inv, stack
from exercises.prml.ch06.gp_regression import N
from exercises.prml.ch06.kernels import KernelFunction, kernel_matrix


def predict(
    kernel: KernelFunction, X: Array, targets: Array, noise_variance: float, X_new: Array
) -> tuple[Array, Array]:
    """The posterior mean and covariance of y, without noise, at the rows of X_new."""
    C = kernel_matrix(kernel, X, X) + noise_variance * np.eye(len(X))
    cross = kernel_matrix(kernel, X, X_new)
    gain = np.linalg.solve(C, cross).T
    return gain @ targets, kernel_matrix(kernel, X_new, X_new) - gain @ cross


def training_covariance(proof: Proof, given: Sym, beta: Sym) -> Sym:
    K = given("K", covariances(N), lambda kernel, X: kernel_matrix(kernel, X, X))
    return proof.define("C", K + identity(K.rows) / beta)


def new_target_covariances(proof: Proof, given: Sym, beta: Sym) -> tuple[Sym, Sym]:
    """k and c of [6.65], for one new input."""
    k = given("k", vectors(N), lambda kernel, X, x_new: np.array([kernel(x, x_new) for x in X]))
    prior = given("k_new", positives(), lambda kernel, x_new: kernel(x_new, x_new))
    return k, proof.define("c", prior + 1 / beta)


def derive_joint_solve(proof: Proof, blocks: list[list[Sym]], targets: Sym, lower: Sym) -> Sym:
    """Solves the joint covariance for the stacked `targets`, given the result's `lower` block."""
    (C, cross), (_, corner) = blocks
    observed = targets.blocks[0, 0]
    z = proof.define("z", stack(inv(C) * (observed - cross * lower), lower))
    title = "z is the inverse of the joint covariance [6.65] times all the targets"
    proof.claim(title, sp.MatMul(sp.BlockMatrix(blocks), z), targets)
    schur = corner - cross.T * inv(C) * cross
    proof.step(
        "multiply block by block", stack(observed, cross.T * inv(C) * observed + schur * lower)
    )
    proof.step("the lower block of z is chosen to cancel the Schur complement", targets)
    return z
