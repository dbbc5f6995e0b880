import numpy as np

from checker.model import Array
from checker.proof import (
    Proof,
    Sym,
    derivative,
    diag,
    diagonal_of,
    dot,
    entrywise,
    integral,
    normal,
    ones,
    square,
    total,
    trace,
)
from exercises.prml.ch07.rvm import WEIGHT_PRECISIONS
from exercises.prml.ch09.ex22_rvm_em import Precisions, rvm_em_step
from reference.expressions import logs
from reference.prml.ch07.rvm import Regression, fit_summary, posterior
from reference.prml.ch09.precisions import derive_misfit, derive_precision


def _derive_alpha(proof: Proof, a: Sym, m: Sym, S: Sym) -> Sym:
    w, h = proof.vector("w", m.rows), proof.vector("h", m.rows)
    variances = proof.define("Σ_ii", diagonal_of(S))
    second = proof.define("second", diag(m) * m + variances)
    proof.claim("E[∑ a_i w_i²]", integral(dot(w, diag(a) * w) * normal(w, m, S), w), dot(a, second))
    proof.step("the mean of a quadratic form", dot(m, diag(a) * m) + trace(diag(a) * S))
    proof.step("only the diagonal of Σ counts", dot(m, diag(a) * m) + dot(a, variances))
    proof.step("collect each a_i", dot(a, second))
    alpha_new = proof.define("alpha_new", entrywise(lambda s: 1 / s, second))
    slope = dot(h, entrywise(lambda a, best: 1 / a - 1 / best, a, alpha_new)) / 2
    terms = (total(logs(a)) - dot(a, second)) / 2
    title = "Q rises with each precision a_i up to alpha_new, then falls [9.67]"
    proof.claim(title, derivative(terms, a, along=h), slope)
    proof.step("differentiate each term", dot(h, entrywise(lambda a, s: 1 / a - s, a, second)) / 2)
    proof.step("name the root", slope)
    return alpha_new


@rvm_em_step.derivation
def derive(proof: Proof, given: Sym, Phi: Sym, t: Sym, alpha: Sym, beta: Sym) -> tuple[Sym, Sym]:
    model = Regression(proof, Phi, t, alpha, beta)
    m, S, M = model.m, model.Sigma, Phi.cols
    alpha_new = _derive_alpha(proof, given("a", WEIGHT_PRECISIONS, lambda alpha: 2 * alpha), m, S)

    misfit = derive_misfit(proof, Phi, t, m, S)
    variances = proof.define("Σ_ii", diagonal_of(S))
    gamma = proof.define("γ", ones(M) - diag(alpha) * variances)
    residual = square(t - Phi * m)
    proof.claim("the same, in terms of γ [9.68]", misfit, residual + total(gamma) / beta)
    proof.step("βΦᵀΦ = Σ⁻¹ − A", residual + (M - trace(model.A * S)) / beta)
    proof.step("A is diagonal", residual + (M - dot(alpha, variances)) / beta)
    proof.step("this is the sum of the γ_i", residual + total(gamma) / beta)
    return alpha_new, derive_precision(proof, "beta_new", t.rows, residual + total(gamma) / beta)


@rvm_em_step.solution
def step(Phi: Array, t: Array, alpha: Array, beta: float) -> Precisions:
    m, gamma, residual = fit_summary(Phi, t, alpha, beta)
    return Precisions(1 / (m**2 + (1 - gamma) / alpha), len(t) / (residual + gamma.sum() / beta))


@rvm_em_step.slip
def direct_updates(Phi: Array, t: Array, alpha: Array, beta: float) -> Precisions:
    """You return the updates that come from differentiating the evidence. They end where EM ends,
    but their steps are not EM's."""
    m, gamma, residual = fit_summary(Phi, t, alpha, beta)
    return Precisions(gamma / m**2, (len(t) - gamma.sum()) / residual)


@rvm_em_step.slip
def precision_for_variance(Phi: Array, t: Array, alpha: Array, beta: float) -> Precisions:
    """Check the units in your β: you add a precision to a squared error."""
    _, gamma, residual = fit_summary(Phi, t, alpha, beta)
    return step(Phi, t, alpha, beta)._replace(beta_new=len(t) / (residual + beta * gamma.sum()))


@rvm_em_step.slip
def new_alpha_in_beta(Phi: Array, t: Array, alpha: Array, beta: float) -> Precisions:
    """Your β uses the new α. Everything in the expectation belongs to the old posterior."""
    alpha_new, (m, S) = step(Phi, t, alpha, beta).alpha_new, posterior(Phi, t, alpha, beta)
    spread = np.sum(1 - alpha_new * np.diag(S)) / beta
    return Precisions(alpha_new, len(t) / (np.sum((t - Phi @ m) ** 2) + spread))
