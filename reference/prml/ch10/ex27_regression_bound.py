import numpy as np
import scipy
import sympy as sp

from checker.model import Array
from checker.proof import Proof, Sym, integral, normal
from exercises.prml.ch10.ex27_regression_bound import Terms, regression_bound_terms
from reference.prml.ch10.variational_regression import (
    Expectations,
    gamma_means,
    gamma_term,
    gaussian_entropy,
    gaussian_term,
    log_mean_excess,
    misprint_excess,
    squared_error,
    squared_length,
)


@regression_bound_terms.derivation
def derive(
    proof: Proof, Phi: Sym, t: Sym, beta: Sym, m: Sym, S: Sym, a: Sym, b: Sym, a0: Sym, b0: Sym
) -> list[Sym]:
    means = Expectations(proof, Phi, t, m, S)
    U1 = proof.define("U1", t.rows * sp.log(beta / (2 * sp.pi)) / 2 - beta * means.R / 2)
    log_likelihood = normal(t, Phi * means.w, 1 / beta).logarithm()
    proof.claim("E[ln p(t | w)] [10.108]", integral(means.q * log_likelihood, means.w), U1)
    proof.step("a mean square is the square at m, plus a trace with S", U1)
    return [U1, *means.weight_terms(a, b, a0, b0)]


@regression_bound_terms.solution
def solve(
    Phi: Array, t: Array, beta: float, m: Array, S: Array, a: float, b: float, a0: float, b0: float
) -> Terms:
    return Terms(
        gaussian_term(squared_error(Phi, t, m, S), len(t), beta, np.log(beta)),
        gaussian_term(squared_length(m, S), len(m), *gamma_means(a, b)),
        gamma_term(a, b, a0, b0),
        gaussian_entropy(S),
        -gamma_term(a, b, a, b),
    )


@regression_bound_terms.slip
def printed_gamma_constant(
    Phi: Array, t: Array, beta: float, m: Array, S: Array, a: float, b: float, a0: float, b0: float
) -> Terms:
    """Your U3 follows [10.110] as printed, and the book is wrong there. Whose normalising constant
    belongs in ln p(α)?"""
    right = solve(Phi, t, beta, m, S, a, b, a0, b0)
    return right._replace(U3=right.U3 + misprint_excess(a, a0))


@regression_bound_terms.slip
def gamma_constant_left_out(
    Phi: Array, t: Array, beta: float, m: Array, S: Array, a: float, b: float, a0: float, b0: float
) -> Terms:
    """Your U3 lacks part of the prior's normalising constant. It is invisible if a0 is 1 or 2."""
    right = solve(Phi, t, beta, m, S, a, b, a0, b0)
    return right._replace(U3=right.U3 + scipy.special.gammaln(a0))


@regression_bound_terms.slip
def log_of_the_mean(
    Phi: Array, t: Array, beta: float, m: Array, S: Array, a: float, b: float, a0: float, b0: float
) -> Terms:
    """You use ln E[α] for E[ln α]. The logarithm is concave, so the two differ."""
    U1, U2, U3, U4, U5 = solve(Phi, t, beta, m, S, a, b, a0, b0)
    excess = log_mean_excess(a)
    return Terms(U1, U2 + len(m) * excess / 2, U3 + (a0 - 1) * excess, U4, U5 - (a - 1) * excess)


@regression_bound_terms.slip
def trace_left_out(
    Phi: Array, t: Array, beta: float, m: Array, S: Array, a: float, b: float, a0: float, b0: float
) -> Terms:
    """Your U1 puts w at m. The spread of q(w) adds to the mean squared error."""
    U1 = gaussian_term(squared_error(Phi, t, m, 0 * S), len(t), beta, np.log(beta))
    return solve(Phi, t, beta, m, S, a, b, a0, b0)._replace(U1=U1)
