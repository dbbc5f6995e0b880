import numpy as np
import sympy as sp

from checker.model import Array, covariances, positives, vectors
from checker.proof import Proof, Sym, det, diag, dot, identity, inv, normal, quad
from exercises.prml.ch07.ex15_one_hyperparameter import Factors, rvm_lambda, sparsity_quality
from exercises.prml.ch07.rvm import N
from reference.prml.ch07.rvm import column_evidence, marginal_covariance


def _derive_split(proof: Proof, C_minus: Sym, u: Sym, t: Sym, alpha_i: Sym, s: Sym, q: Sym) -> Sym:
    proof.assume("s is the sparsity [7.98]", u.T * inv(C_minus) * u, s * identity(1))
    proof.assume("q is the quality [7.99]", u.T * inv(C_minus) * t, q * identity(1))
    C = proof.define("C", C_minus + u * u.T / alpha_i)
    term = proof.define("λ", column_evidence(alpha_i, s, q))
    gain = sp.log(normal(t, 0, C)) - sp.log(normal(t, 0, C_minus))
    proof.claim("L − L₋ = λ [7.96]", gain, term)
    fit = quad(t, C_minus) - quad(t, C)
    proof.step("write out both densities", (fit + sp.log(det(C_minus)) - sp.log(det(C))) / 2)
    volume = sp.log(1 + s / alpha_i)
    proof.step("the determinant lemma: |C| = |C₋|(1 + s/αᵢ) [7.94]", (fit - volume) / 2)
    inverse = inv(C_minus) - inv(C_minus) * u * u.T * inv(C_minus) / (alpha_i + s)
    proof.step("Sherman–Morrison [7.95]", (quad(t, C_minus) - dot(t, inverse * t) - volume) / 2)
    proof.step(
        "the terms in tᵀC₋⁻¹t cancel, and q appears twice", (q**2 / (alpha_i + s) - volume) / 2
    )
    proof.step("split the logarithm [7.97]", term)
    return term


def _without_column(Phi: Array, alpha: Array, beta: float, i: int) -> Array:
    return marginal_covariance(np.delete(Phi, i, axis=1), np.delete(alpha, i), beta)


@sparsity_quality.derivation
def derive_factors(
    proof: Proof, given: Sym, Phi: Sym, t: Sym, alpha: Sym, beta: Sym
) -> tuple[Sym, Sym]:
    u = given("u", vectors(N), lambda Phi, i: Phi[:, i])
    alpha_i = given("alpha_i", positives(), lambda alpha, i: alpha[i])
    C_minus = given("C_minus", covariances(N), _without_column)
    whole = identity(t.rows) / beta + Phi * inv(diag(alpha)) * Phi.T
    proof.assume("C₋ is C without column i [7.93]", whole, C_minus + u * u.T / alpha_i)
    s, q = proof.define("s", quad(u, C_minus)), proof.define("q", dot(u, inv(C_minus) * t))
    _derive_split(proof, C_minus, u, t, alpha_i, s, q)
    return s, q


@sparsity_quality.solution
def factors(Phi: Array, t: Array, alpha: Array, beta: float, i: int) -> Factors:
    solved = np.linalg.solve(_without_column(Phi, alpha, beta, i), Phi[:, i])
    return Factors(float(solved @ Phi[:, i]), float(solved @ t))


@sparsity_quality.slip
def column_left_in(Phi: Array, t: Array, alpha: Array, beta: float, i: int) -> Factors:
    """You use the whole of C, so your s and q change with α_i. They must not."""
    solved = np.linalg.solve(marginal_covariance(Phi, alpha, beta), Phi[:, i])
    return Factors(float(solved @ Phi[:, i]), float(solved @ t))


@sparsity_quality.slip
def swapped(Phi: Array, t: Array, alpha: Array, beta: float, i: int) -> Factors:
    """s and q are swapped. Only the quality depends on the targets."""
    s, q = factors(Phi, t, alpha, beta, i)
    return Factors(q, s)


@sparsity_quality.slip
def alpha_as_variance(Phi: Array, t: Array, alpha: Array, beta: float, i: int) -> Factors:
    """Your C₋ multiplies each column's outer product by its α. The α are precisions."""
    return factors(Phi, t, 1 / alpha, beta, i)


@rvm_lambda.derivation
def derive_term(proof: Proof, given: Sym, alpha_i: Sym, s: Sym, q: Sym) -> Sym:
    u, t, C_minus = given("u", vectors(N)), given("t", vectors(N)), given("C_minus", covariances(N))
    return _derive_split(proof, C_minus, u, t, alpha_i, s, q)


@rvm_lambda.solution
def term(alpha_i: float, s: float, q: float) -> float:
    return float(q**2 / (alpha_i + s) - np.log1p(s / alpha_i)) / 2


@rvm_lambda.slip
def quality_not_squared(alpha_i: float, s: float, q: float) -> float:
    """Your λ is linear in q. Should changing the sign of the column change the evidence?"""
    return term(alpha_i, s, 0.0) + q / (alpha_i + s) / 2


@rvm_lambda.slip
def half_missing(alpha_i: float, s: float, q: float) -> float:
    """Your λ is twice too large. Both terms come from the logarithm of a Gaussian density."""
    return 2 * term(alpha_i, s, q)


@rvm_lambda.slip
def log_alpha_missing(alpha_i: float, s: float, q: float) -> float:
    """A logarithm is missing. As α_i grows the column drops out, so λ should tend to 0."""
    return term(alpha_i, s, q) - float(np.log(alpha_i)) / 2
