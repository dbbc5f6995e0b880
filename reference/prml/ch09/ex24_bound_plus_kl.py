import numpy as np
import sympy as sp

from checker.model import Array, positives
from checker.proof import Proof, Sym, dot, ones, total
from exercises.prml.ch09.ex24_bound_plus_kl import (
    BoundAndGap,
    bound_and_kl,
    log_evidence_from_bound,
)
from reference.expressions import logs
from reference.prml.ch09.mixture_proofs import log_ratios


def _mean_log_ratio(q: Array, top: Array) -> float:
    """∑ q ln(top/q), over the states that q can take."""
    held = q > 0
    return float(q[held] @ np.log(top[held] / q[held]))


@bound_and_kl.derivation
def derive_decomposition(proof: Proof, q: Sym, joint: Sym) -> tuple[Sym, Sym]:
    proof.assume("q sums to 1", total(q), 1)
    evidence = proof.define("p_X", total(joint))
    L = proof.define("L", dot(q, log_ratios(joint, q)))
    KL = proof.define("KL", -dot(q, log_ratios(joint / evidence, q)))
    proof.claim("the decomposition [9.70]", L + KL, sp.log(evidence))
    proof.step("the terms in ln q cancel", dot(q, logs(joint) - logs(joint / evidence)))
    proof.step("the product rule", dot(q, sp.log(evidence) * ones(q.rows)))
    proof.step("q sums to 1", sp.log(evidence))
    return L, KL


@bound_and_kl.solution
def bound_and_remainder(q: Array, joint: Array) -> BoundAndGap:
    L = _mean_log_ratio(q, joint)
    return BoundAndGap(L, np.log(joint.sum()) - L)


@bound_and_kl.slip
def divergence_reversed(q: Array, joint: Array) -> BoundAndGap:
    """Your KL averages over the posterior. It is not symmetric, and this one averages over q."""
    return BoundAndGap(_mean_log_ratio(q, joint), -_mean_log_ratio(joint / joint.sum(), q))


@bound_and_kl.slip
def entropy_left_out(q: Array, joint: Array) -> BoundAndGap:
    """Your L is the expected log joint alone. Look at the denominator in its definition."""
    return bound_and_remainder(q, joint)._replace(L=float(q[q > 0] @ np.log(joint[q > 0])))


@bound_and_kl.slip
def logs_of_zero(q: Array, joint: Array) -> BoundAndGap:
    """Where q is 0 you multiply 0 by an infinite logarithm. Such a state should add nothing."""
    L = float(q @ np.log(joint / q))
    return BoundAndGap(L, np.log(joint.sum()) - L)


@log_evidence_from_bound.derivation
def derive_evidence(proof: Proof, given: Sym, q: Sym, posterior: Sym, L: Sym) -> Sym:
    evidence = given("p_X", positives(), lambda joint: joint.sum())
    proof.assume("q sums to 1", total(q), 1)
    bound = dot(q, log_ratios(evidence * posterior, q))
    proof.assume("L is the bound, with p(X, Z) = p(X) p(Z | X)", L, bound)
    divergence = -dot(q, log_ratios(posterior, q))
    result = proof.define("log_evidence", L + divergence)
    proof.claim("L + KL = ln p(X) [9.70]", result, sp.log(evidence))
    proof.step("write out L", bound + divergence)
    proof.step("only ln p(X) is left in each term", sp.log(evidence) * total(q))
    proof.step("q sums to 1", sp.log(evidence))
    return result


@log_evidence_from_bound.solution
def bound_plus_divergence(q: Array, posterior: Array, L: float) -> float:
    return L - _mean_log_ratio(q, posterior)


@log_evidence_from_bound.slip
def divergence_subtracted(q: Array, posterior: Array, L: float) -> float:
    """Your ln p(X) lies below L. Which of the two is the lower bound?"""
    return L + _mean_log_ratio(q, posterior)


@log_evidence_from_bound.slip
def arguments_swapped(q: Array, posterior: Array, L: float) -> float:
    """Your divergence averages over the posterior, and L averages over q."""
    return L - _mean_log_ratio(posterior, q)
