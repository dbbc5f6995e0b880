import numpy as np

from checker.model import Array
from checker.proof import Proof, Sym, dot, expectation, ones, total
from exercises.prml.ch10.ex15_expected_weights import expected_weights
from reference.prml.ch10.variational_mixture import mean_log_weights


@expected_weights.derivation
def derive(proof: Proof, r: Sym, alpha0: Sym) -> Sym:
    N, K = r.shape
    proof.assume("each row of r sums to 1", r * ones(K), ones(N))
    counts = proof.define("N_k", r.T * ones(N))
    alpha = proof.define("α", alpha0 * ones(K) + counts)
    logs = proof.vector("lnπ", K)
    start = (alpha0 - 1) * total(logs) + total(r * logs)
    proof.claim("without constants, ln q(π) is ln Dir(π | α)", start, dot(alpha - ones(K), logs))
    proof.step("sum over the points first", (alpha0 - 1) * total(logs) + dot(counts, logs))
    proof.step("gather the powers of each π_k", dot(alpha - ones(K), logs))

    pi, h = proof.vector("π", K), proof.vector("h", K)
    mean = proof.define("mean", alpha / (K * alpha0 + N))
    along_h = expectation(dot(h, pi), pi, "Dirichlet", alpha)
    proof.claim("the mean along any h [10.69, corrected]", along_h, dot(h, mean))
    proof.step("a Dirichlet's mean is α over its sum", dot(h, alpha) / total(alpha))
    proof.step("the N_k sum to N, as each row of r sums to 1", dot(h, mean))
    return mean


@expected_weights.solution
def solve(r: Array, alpha0: float) -> Array:
    N, K = r.shape
    return np.asarray((alpha0 + r.sum(axis=0)) / (K * alpha0 + N))


@expected_weights.slip
def printed_numerator(r: Array, alpha0: float) -> Array:
    """You follow [10.69] as printed, and the book is wrong there: α_k holds the data already, so
    they are counted twice. Your weights do not sum to 1."""
    alpha = alpha0 + r.sum(axis=0)
    return np.asarray((alpha + r.sum(axis=0)) / alpha.sum())


@expected_weights.slip
def mode(r: Array, alpha0: float) -> Array:
    """That is where q(π) is stationary, its mode if it has one. A Dirichlet's mean differs."""
    return solve(r, alpha0 - 1)


@expected_weights.slip
def prior_counted_once(r: Array, alpha0: float) -> Array:
    """Your weights do not sum to 1. How many components receive the prior's α0?"""
    return np.asarray((alpha0 + r.sum(axis=0)) / (alpha0 + len(r)))


@expected_weights.slip
def geometric_mean(r: Array, alpha0: float) -> Array:
    """You return exp E[ln π_k], which the responsibilities use. It lies below E[π_k]."""
    return np.exp(mean_log_weights(alpha0 + r.sum(axis=0)))
