import numpy as np
import sympy as sp

from checker.model import Array
from checker.proof import Proof, Sym, derivative, entrywise, total
from exercises.prml.ch10.ex06_alpha_divergence import alpha_divergence
from reference.prml.ch10.finite_bounds import divergence


def _overlap(u: Sym, v: Sym, alpha: Sym) -> Sym:
    return u ** ((1 + alpha) / 2) * v ** ((1 - alpha) / 2)


def _shortfall(u: Sym, v: Sym, alpha: Sym) -> Sym:
    """One state's share of 1 − ∑ overlap. It is 0 at α = ±1."""
    return (1 + alpha) * u / 2 + (1 - alpha) * v / 2 - _overlap(u, v, alpha)


def _limit_term(u: Sym, v: Sym) -> Sym:
    return u * sp.log(u / v) - u + v


@alpha_divergence.derivation
def derive(proof: Proof, p: Sym, q: Sym, alpha: Sym) -> Sym:
    u, v, a = proof.scalar("p_s", True), proof.scalar("q_s", True), proof.scalar("α")
    proof.lemma("one state's shortfall has the slope", derivative(_shortfall(u, v, a), a))
    proof.step("differentiate", (u - v - _overlap(u, v, a) * sp.log(u / v)) / 2)
    for end, pair in ((1, (u, v)), (-1, (v, u))):
        term = 4 * _shortfall(u, v, a) / (1 - a**2)
        proof.lemma(f"one state's term as α → {end}", sp.Limit(term, a, end))
        proof.step("l'Hôpital's rule: divide that slope by −α/2", _limit_term(*pair))

    proof.assume("p sums to 1", total(p), 1)
    proof.assume("q sums to 1", total(q), 1)
    scale = 4 / (1 - alpha**2)
    general = scale * (1 - total(entrywise(lambda u, v: _overlap(u, v, alpha), p, q)))
    ends = (divergence(p, q), sp.Eq(alpha, 1)), (divergence(q, p), sp.Eq(alpha, -1))
    D = proof.define("D", sp.Piecewise(*ends, (general, True)))
    with proof.case(sp.Ne(alpha, 1) & sp.Ne(alpha, -1)):
        terms = scale * total(entrywise(lambda u, v: _shortfall(u, v, alpha), p, q))
        proof.claim("those terms add up to [10.19]", terms, D)
        proof.step("the weighted sums of p and q make 1", D)
    for end, pair in ((1, (p, q)), (-1, (q, p))):
        with proof.case(sp.Eq(alpha, end) & sp.Ne(alpha, -end)):
            proof.claim(f"the limit at α = {end}", total(entrywise(_limit_term, *pair)), D)
            proof.step("split the sum", divergence(*pair) - total(pair[0]) + total(pair[1]))
            proof.step("both sum to 1", D)
    return D


def _general(p: Array, q: Array, alpha: float) -> float:
    overlap = p ** ((1 + alpha) / 2) @ q ** ((1 - alpha) / 2)
    return float(4 * (1 - overlap) / (1 - alpha**2))


@alpha_divergence.solution
def solve(p: Array, q: Array, alpha: float) -> float:
    if alpha == 1:
        return float(p @ np.log(p / q))
    if alpha == -1:
        return float(q @ np.log(q / p))
    return _general(p, q, alpha)


@alpha_divergence.slip
def limits_swapped(p: Array, q: Array, alpha: float) -> float:
    """Your two limits are swapped. Which distribution keeps its full power as α → 1?"""
    return solve(p, q, -alpha if abs(alpha) == 1 else alpha)


@alpha_divergence.slip
def limits_doubled(p: Array, q: Array, alpha: float) -> float:
    """Your limits are twice too large. The exponents change at half the rate of α."""
    return solve(p, q, alpha) * (2 if abs(alpha) == 1 else 1)


@alpha_divergence.slip
def limits_halved(p: Array, q: Array, alpha: float) -> float:
    """Your limits are half what they should be. Near α = 1, how does 1 − α² compare with 1 − α?"""
    return solve(p, q, alpha) / (2 if abs(alpha) == 1 else 1)


@alpha_divergence.slip
def limits_not_taken(p: Array, q: Array, alpha: float) -> float:
    """At α = ±1 the formula is 0/0. Work out the limit by hand, and return that."""
    return _general(p, q, alpha)


@alpha_divergence.slip
def alpha_nudged(p: Array, q: Array, alpha: float) -> float:
    """You move α slightly away from ±1, which gives only a few digits. Take the limit exactly."""
    return _general(p, q, alpha * (1 - 1e-6) if abs(alpha) == 1 else alpha)


@alpha_divergence.slip
def printed_hellinger(p: Array, q: Array, alpha: float) -> float:
    """At α = 0 you follow [10.20] as printed, and the book is wrong there: what it prints can be
    negative, so it is no distance."""
    return float(2 * np.sum(np.sqrt(p) - np.sqrt(q))) if alpha == 0 else solve(p, q, alpha)
