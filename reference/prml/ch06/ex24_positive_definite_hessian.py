import numpy as np

from checker.model import Array, positives, vectors
from checker.proof import Proof, Sym, diag, dot, identity, square, stack
from exercises.prml.ch06.ex24_positive_definite_hessian import (
    N,
    diag_factor,
    eigenvalue_floor,
    sum_factor,
)


@diag_factor.derivation
def derive_diagonal(proof: Proof, given: Sym, w: Sym) -> Sym:
    r, v = given("r", vectors(N), lambda w: np.sqrt(w)), proof.vector("v", w.rows)
    proof.assume("each wᵢ is positive, so it is the square of some rᵢ > 0", diag(w), diag(r) ** 2)
    R = proof.define("R", diag(r))
    title = "vᵀWv = ‖Rv‖², which is 0 only at v = 0 since no rᵢ is 0"
    proof.claim(title, dot(v, diag(w) * v), square(R * v))
    proof.step("put in wᵢ = rᵢ²", dot(v, diag(r) ** 2 * v))
    proof.step("∑ rᵢ²vᵢ² is a sum of squares", square(R * v))
    return R


@diag_factor.solution
def roots(w: Array) -> Array:
    return np.diag(np.sqrt(w))


@diag_factor.slip
def no_square_root(w: Array) -> Array:
    """Your R is W itself, so RᵀR holds the squares of the entries of w."""
    return np.diag(w)


@diag_factor.slip
def one_row(w: Array) -> Array:
    """Your R has a single row, so RᵀR has rank one. Its columns must be independent."""
    return np.atleast_2d(np.sqrt(w))


@sum_factor.derivation
def derive_sum(proof: Proof, Ra: Sym, Rb: Sym) -> Sym:
    R, v = proof.define("R", stack(Ra, Rb)), proof.vector("v", Ra.cols)
    both = Ra.T * Ra + Rb.T * Rb
    proof.claim("the stacked rows are a factor of the sum", R.T * R, both)
    proof.step("split the sum over the rows into its two blocks", both)
    proof.claim_sign("the sum's form is 0 only if Ra·v is, so at v = 0", dot(v, both * v), ">=")
    proof.step("each matrix adds a sum of squares", square(Ra * v) + square(Rb * v))
    return R


@sum_factor.solution
def stacked_rows(Ra: Array, Rb: Array) -> Array:
    return np.vstack([Ra, Rb])


@sum_factor.slip
def factors_added(Ra: Array, Rb: Array) -> Array:
    """Adding the factors brings in the cross terms RaᵀRb and RbᵀRa. R may have more rows than
    either."""
    return np.asarray(Ra + Rb)


@sum_factor.slip
def cholesky_not_transposed(Ra: Array, Rb: Array) -> Array:
    """Your R has RRᵀ equal to the sum, and the question asks for RᵀR."""
    return np.asarray(np.linalg.cholesky(Ra.T @ Ra + Rb.T @ Rb))


@eigenvalue_floor.derivation
def derive_floor(proof: Proof, given: Sym, w: Sym, lam: Sym) -> Sym:
    size, one = w.rows, identity(w.rows)
    least = given("w_min", positives(), lambda w: w.min())
    r = given("r", vectors(N), lambda w: np.sqrt(w - w.min()))
    proof.assume("each wᵢ exceeds w_min by a square", diag(w), least * one + diag(r) ** 2)
    m = proof.define("m", least + lam)

    proof.cite("the spectral theorem")
    G, v = proof.matrix("G", size, size), proof.vector("v", size)
    B = proof.define("B", lam * one + G.T * G)
    title = "m is a bound for every B with no eigenvalue below lam"
    proof.claim_sign(title, dot(v, (diag(w) + B) * v) - m * square(v), ">=")
    proof.step("lam cancels", dot(v, (diag(w) - least * one) * v) + square(G * v))
    proof.step("what is left of w is a vector of squares", square(diag(r) * v) + square(G * v))

    e = given("e", vectors(N), lambda w: np.eye(len(w))[w.argmin()])
    proof.assume("e is the unit vector at the least entry", diag(w) * e, least * e)
    proof.claim("B = lam·I attains it", dot(e, (diag(w) + lam * one) * e), m * square(e))
    proof.step("e is an eigenvector of both matrices", m * square(e))
    return m


@eigenvalue_floor.solution
def least_plus_least(w: Array, lam: float) -> float:
    return float(w.min() + lam)


@eigenvalue_floor.slip
def largest_entry(w: Array, lam: float) -> float:
    """You use the largest entry of w. The bound must hold along every coordinate axis."""
    return float(w.max() + lam)


@eigenvalue_floor.slip
def mean_entry(w: Array, lam: float) -> float:
    """You use the mean of w. The bound must hold in the worst direction, not on average."""
    return float(w.mean() + lam)
