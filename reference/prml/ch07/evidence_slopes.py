"""The derivatives of the relevance vector machine's log evidence in its precisions."""

from typing import NamedTuple

from checker.proof import (
    Proof,
    Sym,
    derivative,
    diag,
    diagonal_of,
    dot,
    entrywise,
    inv,
    ones,
    square,
    total,
    trace,
)
from reference.prml.ch07.rvm import Regression


class Slopes(NamedTuple):
    d_alpha: Sym
    d_beta: Sym
    gamma: Sym
    misfit: Sym


def derive_slopes(model: Regression) -> Slopes:
    proof, Phi, t, alpha, beta = model.proof, model.Phi, model.t, model.alpha, model.beta
    model.derive_marginal()
    L, A, Sigma, m = model.log_evidence, model.A, model.Sigma, model.m
    variances = proof.define("Σ_ii", diagonal_of(Sigma))
    gamma = proof.define("γ", ones(alpha.rows) - diag(alpha) * variances)
    misfit = proof.define("misfit", square(t - Phi * m))
    d_alpha = proof.define("d_alpha", alpha_slope(alpha, m, variances))
    d_beta = proof.define("d_beta", ((t.rows - total(gamma)) / beta - misfit) / 2)

    h = proof.vector("h", alpha.rows)
    proof.claim("the slope in α along any h", derivative(L, alpha, along=h), dot(h, d_alpha))
    rest = trace(inv(A) * diag(h)) - dot(m, diag(h) * m)
    proof.step("d ln|X| = tr(X⁻¹dX), and dE0 = ½mᵀ(dA)m", (rest - trace(diag(h) * Sigma)) / 2)
    diagonals = dot(h, entrywise(lambda a: 1 / a, alpha)) - dot(h, variances)
    proof.step("dA is diagonal, so only diagonals count", (diagonals - dot(m, diag(h) * m)) / 2)
    proof.step("collect the coefficient of each hᵢ", dot(h, d_alpha))

    proof.claim("the slope in β", derivative(L, beta), d_beta)
    rest = t.rows / beta - misfit
    proof.step("dH = ΦᵀΦ dβ, and dE0 = ½‖t − Φm‖² dβ", (rest - trace(Sigma * Phi.T * Phi)) / 2)
    proof.step("βΦᵀΦ = H − A", (rest - (alpha.rows - trace(A * Sigma)) / beta) / 2)
    proof.step("A is diagonal", (rest - (alpha.rows - dot(alpha, variances)) / beta) / 2)
    proof.step("recognise ∑γᵢ", d_beta)
    return Slopes(d_alpha, d_beta, gamma, misfit)


def alpha_slope(alpha: Sym, mode: Sym, variances: Sym) -> Sym:
    """The form that regression and classification share [7.115]."""
    return entrywise(lambda a, m, v: (1 / a - m**2 - v) / 2, alpha, mode, variances)


def derive_alpha_step(proof: Proof, slope: Sym, alpha: Sym, above: Sym, below: Sym) -> Sym:
    """Shows that 2αᵢ·slopeᵢ = aboveᵢ − αᵢ·belowᵢ, and returns the α at which that is 0."""
    new = proof.define("alpha_new", entrywise(lambda x, y: x / y, above, below))
    balance = diag(below) * (new - alpha)
    proof.claim(
        "the slope in αᵢ vanishes just when αᵢ equals its new value",
        2 * diag(alpha) * slope,
        balance,
    )
    proof.step("multiply out, and write 1 − αᵢΣᵢᵢ as γᵢ", above - diag(below) * alpha)
    proof.step("take out the coefficient of αᵢ", balance)
    return new


def derive_beta_step(proof: Proof, slope: Sym, beta: Sym, above: Sym, below: Sym) -> Sym:
    """The same for the noise precision."""
    new = proof.define("beta_new", above / below)
    balance = below * (new - beta)
    proof.claim(
        "the slope in β vanishes just when β equals its new value", 2 * beta * slope, balance
    )
    proof.step("multiply out", above - below * beta)
    proof.step("take out the coefficient of β", balance)
    return new
