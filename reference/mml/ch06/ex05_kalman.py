from collections.abc import Callable

import numpy as np
import scipy
import sympy as sp

from checker.model import Array, Dim, covariances, matrices, vectors
from checker.proof import Proof, Sym, dot, identity, inv, quad, stack
from exercises.mml.ch06.ex05_kalman import (
    D,
    kalman_joint,
    kalman_predict,
    kalman_update,
    trajectory_joint,
)
from exercises.mml.ch06.linear_gaussians import Gaussian
from reference.mml.ch06.linear_gaussians import Link, condition, conditioned, marginalise, pushed

type Given = Callable[..., Sym]


@kalman_predict.derivation
def derive_prediction(proof: Proof, mu: Sym, Sigma: Sym, A: Sym, Q: Sym) -> tuple[Sym, Sym]:
    before, after = proof.vector("x_t", mu.rows), proof.vector("x", mu.rows)
    return marginalise(proof, Link(before, mu, Sigma, after, A, Q))


@kalman_predict.solution
def predict(mu: Array, Sigma: Array, A: Array, Q: Array) -> Gaussian:
    return pushed(Gaussian(mu, Sigma), A, Q)


@kalman_predict.slip
def transposed_dynamics(mu: Array, Sigma: Array, A: Array, Q: Array) -> Gaussian:
    """Your transpose is on the wrong side of Sigma. Write out E[(Ax)(Ax)ᵀ]."""
    return Gaussian(A @ mu, A.T @ Sigma @ A + Q)


@kalman_predict.slip
def noise_left_out(mu: Array, Sigma: Array, A: Array, Q: Array) -> Gaussian:
    """Your state moves without noise. What does w add?"""
    return predict(mu, Sigma, A, 0 * Q)


@kalman_predict.slip
def next_state_on_both_sides(mu: Array, Sigma: Array, A: Array, Q: Array) -> Gaussian:
    """You solve x = Ax + w for a single x. A acts on the state before, not on the new one."""
    spread = np.linalg.inv(np.eye(len(mu)) - A)
    return Gaussian(0 * mu, spread @ Q @ spread.T)


def _prediction(proof: Proof, given: Given, mu: Sym, Sigma: Sym, A: Sym, Q: Sym) -> tuple[Sym, Sym]:
    P = given("P", covariances(D), value=lambda mu, Sigma, A, Q: predict(mu, Sigma, A, Q).cov)
    proof.assume("derived for kalman_predict", P, A * Sigma * A.T + Q)
    return proof.define("m", A * mu), P


@kalman_joint.derivation
def derive_joint(
    proof: Proof, given: Given, mu: Sym, Sigma: Sym, A: Sym, Q: Sym, C: Sym, R: Sym
) -> tuple[Sym, Sym]:
    x, y = proof.vector("x", mu.rows), proof.vector("y", C.rows)
    m, P = _prediction(proof, given, mu, Sigma, A, Q)
    mean = proof.define("mean", stack(m, C * m))
    cov = proof.define("cov", sp.BlockMatrix([[P, P * C.T], [C * P, C * P * C.T + R]]))
    cross = -C.T * inv(R)
    precision = sp.BlockMatrix([[inv(P) + C.T * inv(R) * C, cross], [cross.T, inv(R)]])

    exponent = quad(x - m, P) + quad(y - C * x, R)
    offset = stack(x, y) - mean
    proof.claim("p(x) p(y | x) has the exponent of one Gaussian", exponent, quad(offset, cov))
    proof.step("expand about the mean, and collect in blocks", dot(offset, precision * offset))
    proof.step("invert the blocks", quad(offset, cov))
    return mean, cov


@kalman_joint.solution
def joint(mu: Array, Sigma: Array, A: Array, Q: Array, C: Array, R: Array) -> Gaussian:
    state = predict(mu, Sigma, A, Q)
    reading, cross = pushed(state, C, R), C @ state.cov
    cov = np.block([[state.cov, cross.T], [cross, reading.cov]])
    return Gaussian(np.concatenate([state.mean, reading.mean]), cov)


@kalman_joint.slip
def uncorrelated_blocks(
    mu: Array, Sigma: Array, A: Array, Q: Array, C: Array, R: Array
) -> Gaussian:
    """Your x and y are independent. Then a measurement would say nothing about the state."""
    state = predict(mu, Sigma, A, Q)
    cov = scipy.linalg.block_diag(state.cov, pushed(state, C, R).cov)
    return joint(mu, Sigma, A, Q, C, R)._replace(cov=cov)


@kalman_joint.slip
def exact_sensor(mu: Array, Sigma: Array, A: Array, Q: Array, C: Array, R: Array) -> Gaussian:
    """Your measurement has no noise of its own. Where does R enter?"""
    return joint(mu, Sigma, A, Q, C, 0 * R)


@kalman_update.derivation
def derive_update(
    proof: Proof, given: Given, mu: Sym, Sigma: Sym, A: Sym, Q: Sym, C: Sym, R: Sym, y: Sym
) -> tuple[Sym, Sym]:
    m, P = _prediction(proof, given, mu, Sigma, A, Q)
    return condition(proof, Link(proof.vector("x", mu.rows), m, P, y, C, R))


@kalman_update.solution
def update(mu: Array, Sigma: Array, A: Array, Q: Array, C: Array, R: Array, y: Array) -> Gaussian:
    return conditioned(predict(mu, Sigma, A, Q), C, R, y)


@kalman_update.slip
def not_predicted(
    mu: Array, Sigma: Array, A: Array, Q: Array, C: Array, R: Array, y: Array
) -> Gaussian:
    """You treat y as a measurement of x_t. The state moves before it is measured."""
    return conditioned(Gaussian(mu, Sigma), C, R, y)


@kalman_update.slip
def moved_without_noise(
    mu: Array, Sigma: Array, A: Array, Q: Array, C: Array, R: Array, y: Array
) -> Gaussian:
    """Your result does not depend on Q. How sure can the filter be before it measures?"""
    return update(mu, Sigma, A, 0 * Q, C, R, y)


@kalman_update.slip
def moved_by_the_transpose(
    mu: Array, Sigma: Array, A: Array, Q: Array, C: Array, R: Array, y: Array
) -> Gaussian:
    """Your predicted covariance has its transpose on the wrong side of Sigma."""
    return conditioned(transposed_dynamics(mu, Sigma, A, Q), C, R, y)


@trajectory_joint.derivation
def derive_trajectory(proof: Proof, given: Given) -> tuple[Sym, Sym]:
    # With A below the diagonal of G, the path X obeys X = GX + z, for z = (x_0, w_1, …, w_T).
    L = Dim("L")
    G = given("G", matrices(L, L), value=lambda A, T: np.kron(np.eye(T + 1, k=-1), A))
    m = given("E[z]", vectors(L), value=lambda mu0, T: np.kron(np.eye(T + 1)[0], mu0))
    S = given(
        "V[z]", covariances(L), value=lambda Sigma0, Q, T: scipy.linalg.block_diag(Sigma0, *[Q] * T)
    )
    X, undo = proof.vector("X", m.rows), identity(m.rows) - G
    mean = proof.define("mean", inv(undo) * m)
    cov = proof.define("cov", inv(undo) * S * inv(undo).T)

    title = "p(x_0) ∏ p(x_(t+1) | x_t) has the exponent of one Gaussian"
    proof.claim(title, quad(X - G * X - m, S), quad(X - mean, cov))
    proof.step(
        "I − G is triangular with a unit diagonal, so invertible", quad(undo * (X - mean), S)
    )
    proof.step("move I − G inside the inverse", quad(X - mean, cov))
    proof.lemma("each row of blocks is A times the one above, plus its own noise", cov)
    proof.step("(I − G)⁻¹ = G(I − G)⁻¹ + I", G * cov + S * inv(undo).T)
    return mean, cov


@trajectory_joint.solution
def trajectory(mu0: Array, Sigma0: Array, A: Array, Q: Array, T: int) -> Gaussian:
    mean, cov, last = mu0, Sigma0, slice(-len(mu0), None)
    for _ in range(T):
        state, cross = predict(mean[last], cov[last, last], A, Q), A @ cov[last]
        mean = np.concatenate([mean, state.mean])
        cov = np.block([[cov, cross.T], [cross, state.cov]])
    return Gaussian(mean, cov)


def _blocks_within(lag: int, mu0: Array, Sigma0: Array, A: Array, Q: Array, T: int) -> Gaussian:
    mean, cov = trajectory(mu0, Sigma0, A, Q, T)
    time = np.arange(len(mean)) // len(mu0)
    return Gaussian(mean, cov * (np.abs(time - time[:, None]) <= lag))


@trajectory_joint.slip
def marginals_only(mu0: Array, Sigma0: Array, A: Array, Q: Array, T: int) -> Gaussian:
    """Each state has the right Gaussian, but marginals do not make a joint. How does a state
    vary with the one before?"""
    return _blocks_within(0, mu0, Sigma0, A, Q, T)


@trajectory_joint.slip
def neighbours_only(mu0: Array, Sigma0: Array, A: Array, Q: Array, T: int) -> Gaussian:
    """Only neighbours covary in your path. Distant states are independent given those between
    them, but not on their own."""
    return _blocks_within(1, mu0, Sigma0, A, Q, T)


@trajectory_joint.slip
def noiseless_path(mu0: Array, Sigma0: Array, A: Array, Q: Array, T: int) -> Gaussian:
    """Your path is fixed by its start. Each step adds noise, which later steps carry along."""
    return trajectory(mu0, Sigma0, A, 0 * Q, T)
