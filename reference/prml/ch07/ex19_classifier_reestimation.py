import numpy as np
import scipy
import sympy as sp

from checker.model import Array, vectors
from checker.proof import Proof, Sym, derivative, det, diag, diagonal_of, dot, inv, ones, trace
from exercises.prml.ch07.ex19_classifier_reestimation import evidence_grad_fixed_B, update_alpha
from exercises.prml.ch07.rvm import DESIGNS, N
from exercises.prml.ch07.rvm_classifier import LABELS
from reference.prml.ch07.evidence_slopes import alpha_slope, derive_alpha_step
from reference.prml.ch07.rvm_classifier import derive_gradient, log_posterior


@evidence_grad_fixed_B.derivation
def derive_slope(proof: Proof, given: Sym, w_hat: Sym, Sigma: Sym, alpha: Sym) -> Sym:
    Phi, t = given("Phi", DESIGNS), given("t", LABELS)
    y, gradient = derive_gradient(proof, w_hat, Phi, t, alpha)
    # Given as numbers, so that B moves with neither α nor ŵ.
    held = given(
        "B_nn",
        vectors(N),
        lambda Phi, w_hat: scipy.special.expit(Phi @ w_hat) * scipy.special.expit(-Phi @ w_hat),
    )
    A = diag(alpha)
    H = proof.define("H", Phi.T * diag(held) * Phi + A)
    P = proof.define("P", log_posterior(w_hat, Phi, t, alpha))
    L = P + (sp.log(det(A)) - sp.log(det(H))) / 2
    variances = proof.define("Σ_ii", diagonal_of(Sigma))
    slope = proof.define("slope", alpha_slope(alpha, w_hat, variances))
    proof.assume("ŵ is the mode", Phi.T * (t - y), A * w_hat)
    proof.assume("Sigma is the Laplace covariance [7.113]", inv(H), Sigma)

    g, h = proof.vector("g", alpha.rows), proof.vector("h", alpha.rows)
    direct = derivative(L, alpha, along=g)
    proof.claim(
        "the slope as α moves along g and the mode along any h [7.115]",
        direct + derivative(L, w_hat, along=h),
        dot(g, slope),
    )
    proof.step("with B held, ŵ enters through P alone", direct + dot(h, gradient))
    proof.step("∇P = 0 at the mode", direct)
    rest = trace(inv(A) * diag(g)) - dot(w_hat, diag(g) * w_hat)
    proof.step(
        "P holds A explicitly, and d ln|X| = tr(X⁻¹dX)", (rest - trace(diag(g) * inv(H))) / 2
    )
    proof.step("H⁻¹ is Sigma", (rest - trace(diag(g) * Sigma)) / 2)
    proof.step("dA is diagonal, so only the diagonal of Σ counts", (rest - dot(g, variances)) / 2)
    proof.step("collect the coefficient of each gᵢ", dot(g, slope))
    return slope


@evidence_grad_fixed_B.solution
def slopes(w_hat: Array, Sigma: Array, alpha: Array) -> Array:
    return np.asarray((1 / alpha - w_hat**2 - np.diag(Sigma)) / 2)


@evidence_grad_fixed_B.slip
def mode_term_dropped(w_hat: Array, Sigma: Array, alpha: Array) -> Array:
    """You treat P(ŵ) as a constant. Moving ŵ does not change it, but it holds α explicitly."""
    return slopes(0 * w_hat, Sigma, alpha)


@evidence_grad_fixed_B.slip
def covariance_held_fixed(w_hat: Array, Sigma: Array, alpha: Array) -> Array:
    """You hold Σ fixed. Only B is held, and Σ depends on α through A as well."""
    return slopes(w_hat, 0 * Sigma, alpha)


@evidence_grad_fixed_B.slip
def determinant_inverted(w_hat: Array, Sigma: Array, alpha: Array) -> Array:
    """Your term from ln|Σ| has the wrong sign. Does Σ grow or shrink as α_i grows?"""
    return slopes(w_hat, -Sigma, alpha)


@update_alpha.derivation
def derive_step(proof: Proof, given: Sym, w_hat: Sym, Sigma: Sym, alpha: Sym) -> Sym:
    slope = derive_slope(proof, given, w_hat, Sigma, alpha)
    gamma = proof.define(
        "γ", ones(alpha.rows) - diag(alpha) * proof.define("Σ_ii", diagonal_of(Sigma))
    )
    return derive_alpha_step(proof, slope, alpha, gamma, diag(w_hat) * w_hat)


@update_alpha.solution
def step(w_hat: Array, Sigma: Array, alpha: Array) -> Array:
    return np.asarray((1 - alpha * np.diag(Sigma)) / w_hat**2)


@update_alpha.slip
def alpha_missing_from_gamma(w_hat: Array, Sigma: Array, alpha: Array) -> Array:
    """Your γ_i subtracts a variance from 1. It should compare that with the prior's variance."""
    return step(w_hat, Sigma, np.ones_like(alpha))


@update_alpha.slip
def em_step(w_hat: Array, Sigma: Array, alpha: Array) -> Array:
    """You hold Σ_ii fixed, as an EM step does. That has the same fixed points, but the question
    holds γ_i fixed."""
    return np.asarray(1 / (w_hat**2 + np.diag(Sigma)))


@update_alpha.slip
def mode_not_squared(w_hat: Array, Sigma: Array, alpha: Array) -> Array:
    """You divide by ŵ_i itself, so that a negative weight would get a negative precision."""
    return np.asarray(step(w_hat, Sigma, alpha) * w_hat)
