import numpy as np

from checker.model import Array, covariances, matrices
from checker.proof import Proof, Sym, dot, identity, inv, quad, square, stack
from exercises.prml.ch06.ex22_gp_joint_prediction import JointPrediction, L, gp_predict_joint
from exercises.prml.ch06.gp_regression import N
from exercises.prml.ch06.kernels import KernelFunction as Kernel
from exercises.prml.ch06.kernels import kernel_matrix
from reference.prml.ch06.gp_regression import derive_joint_solve, predict, training_covariance


@gp_predict_joint.derivation
def derive(proof: Proof, given: Sym, t: Sym, beta: Sym) -> tuple[Sym, Sym]:
    C = training_covariance(proof, given, beta)
    cross = given("K*", matrices(N, L), lambda kernel, X, X_new: kernel_matrix(kernel, X, X_new))
    prior = given("K**", covariances(L), lambda kernel, X_new: kernel_matrix(kernel, X_new, X_new))
    corner = prior + identity(prior.rows) / beta
    cov = proof.define("cov", corner - cross.T * inv(C) * cross)
    mean = proof.define("mean", cross.T * inv(C) * t)

    new = proof.vector("t_new", prior.rows)
    targets, lower = stack(t, new), inv(cov) * (new - mean)
    z = derive_joint_solve(proof, [[C, cross], [cross.T, corner]], targets, lower)

    split = quad(t, C) + quad(new - mean, cov)
    title = "as a function of t_new, the joint exponent is that of N(mean, cov)"
    proof.claim(title, dot(targets, z), split)
    proof.step("multiply block by block", quad(t, C) - dot(mean, lower) + dot(new, lower))
    proof.step("the last two terms make a square", split)

    e = proof.vector("e", prior.rows)
    k = proof.define("k", cross * e)
    title = "a unit vector e picks one new input, and its mean is [6.66]"
    proof.claim(title, dot(e, mean), dot(k, inv(C) * t))
    proof.step("e picks that input's column of K*", dot(k, inv(C) * t))
    alone = dot(e, prior * e) + square(e) / beta - quad(k, C)
    proof.claim("its variance is [6.67]", dot(e, cov * e), alone)
    proof.step("e picks the same column on both sides", alone)
    return mean, cov


@gp_predict_joint.solution
def joint(kernel: Kernel, X: Array, t: Array, beta: float, X_new: Array) -> JointPrediction:
    mean, cov = predict(kernel, X, t, 1 / beta, X_new)
    return JointPrediction(mean, cov + np.eye(len(X_new)) / beta)


@gp_predict_joint.slip
def independent(kernel: Kernel, X: Array, t: Array, beta: float, X_new: Array) -> JointPrediction:
    """Your new targets are independent of each other. They share one uncertain function."""
    mean, cov = joint(kernel, X, t, beta, X_new)
    return JointPrediction(mean, np.diag(np.diag(cov)))


@gp_predict_joint.slip
def shared_noise(kernel: Kernel, X: Array, t: Array, beta: float, X_new: Array) -> JointPrediction:
    """You add the noise variance to every entry of cov, as if the new targets shared one noise."""
    mean, cov = predict(kernel, X, t, 1 / beta, X_new)
    return JointPrediction(mean, cov + 1 / beta)


@gp_predict_joint.slip
def no_new_noise(kernel: Kernel, X: Array, t: Array, beta: float, X_new: Array) -> JointPrediction:
    """Your cov is that of y at the new inputs. The new targets are noisy too."""
    return JointPrediction(*predict(kernel, X, t, 1 / beta, X_new))
