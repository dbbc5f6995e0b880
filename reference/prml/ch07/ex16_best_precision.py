import numpy as np
import sympy as sp

from checker.model import positives
from checker.proof import Proof, Sym, derivative
from exercises.prml.ch07.ex16_best_precision import best_alpha, curvature_at_best, d2_lambda
from reference.prml.ch07.rvm import column_evidence


def _first(alpha: Sym, s: Sym, q: Sym) -> Sym:
    return (1 / alpha - 1 / (alpha + s) - q**2 / (alpha + s) ** 2) / 2


def _second(alpha: Sym, s: Sym, q: Sym) -> Sym:
    return (1 / (alpha + s) ** 2 - 1 / alpha**2 + 2 * q**2 / (alpha + s) ** 3) / 2


@d2_lambda.derivation
def derive_second(proof: Proof, alpha: Sym, s: Sym, q: Sym) -> Sym:
    second = proof.define("λ″", _second(alpha, s, q))
    proof.claim(
        "the second derivative",
        derivative(derivative(column_evidence(alpha, s, q), alpha), alpha),
        second,
    )
    proof.step("differentiate once", derivative(_first(alpha, s, q), alpha))
    proof.step("differentiate again", second)
    return second


@d2_lambda.solution
def second_derivative(alpha: float, s: float, q: float) -> float:
    return (q**2 / (alpha + s) - s * (2 * alpha + s) / (2 * alpha**2)) / (alpha + s) ** 2


@d2_lambda.slip
def factor_two_missing(alpha: float, s: float, q: float) -> float:
    """Your term in q² is half what it should be. What is the derivative of (α + s)⁻²?"""
    return second_derivative(alpha, s, q / 2**0.5)


@d2_lambda.slip
def half_missing(alpha: float, s: float, q: float) -> float:
    """Your result is twice too large: the ½ in front of λ stays."""
    return 2 * second_derivative(alpha, s, q)


@best_alpha.derivation
def derive_best(proof: Proof, s: Sym, q: Sym) -> Sym:
    alpha, is_relevant = proof.scalar("α", positive=True), s < q**2
    best = proof.define("best", sp.Piecewise((s**2 / (q**2 - s), is_relevant), (sp.oo, True)))
    slope, below = derivative(column_evidence(alpha, s, q), alpha), 2 * (alpha + s) ** 2
    with proof.case(is_relevant):
        factorised = (q**2 - s) * (best - alpha) / (alpha * below)
        proof.claim("if q² > s, λ rises up to the best α and falls after it", slope, factorised)
        proof.step("differentiate", _first(alpha, s, q))
        proof.step("use a common denominator [7.100]", (s**2 / alpha - (q**2 - s)) / below)
        proof.step("take out q² − s [7.101]", factorised)
    floor = (s - q**2) / below
    proof.claim_sign(
        "λ′ exceeds a multiple of s − q², so λ always rises if q² ≤ s", slope - floor, ">"
    )
    proof.step("differentiate", _first(alpha, s, q) - floor)
    proof.step("use a common denominator", s**2 / (alpha * below))
    return best


@best_alpha.solution
def best(s: float, q: float) -> float:
    return s**2 / (q**2 - s) if q**2 > s else np.inf


@best_alpha.slip
def negative_precision(s: float, q: float) -> float:
    """Your α can be negative, which no precision is. What if λ′ has no positive root?"""
    return s**2 / (q**2 - s) if q**2 != s else np.inf


@best_alpha.slip
def sparsity_not_squared(s: float, q: float) -> float:
    """Check the units: α, s and q² all have the same ones, and your result has none."""
    return best(s, q) / s


@best_alpha.slip
def borderline_divides_by_zero(s: float, q: float) -> float:
    """You divide by 0 on the borderline between the cases. Does λ′ have a root there?"""
    return s**2 / (q**2 - s) if q**2 >= s else np.inf


@curvature_at_best.derivation
def derive_curvature(proof: Proof, given: Sym, s: Sym, q: Sym) -> Sym:
    excess = given("excess", positives(), lambda s, q: q**2 - s)
    proof.assume("q² exceeds s, since the best α is finite", q**2, s + excess)
    alpha = proof.scalar("α", positive=True)
    derive_second(proof, alpha, s, q)
    best = proof.define("best", s**2 / (q**2 - s))
    curvature = proof.define("curvature", -((q**2 - s) ** 4) / (2 * q**4 * s**4))

    factorised = (q**2 - s) * (best - alpha) / (2 * alpha * (alpha + s) ** 2)
    proof.claim(
        "λ′ vanishes at the best α", derivative(column_evidence(alpha, s, q), alpha), factorised
    )
    proof.step("differentiate, and factorise [7.100]", factorised)
    proof.claim("λ″ there", _second(best, s, q), curvature)
    proof.step(
        "α + s = αq²/s at that point", (s**2 / q**4 - 1 + 2 * s**3 / (best * q**4)) / (2 * best**2)
    )
    proof.step("substitute α, and factorise", curvature)
    proof.claim_sign("so it is a maximum", curvature, "<")
    proof.step("write q² as s + excess", -(excess**4) / (2 * (s + excess) ** 2 * s**4))
    return curvature


@curvature_at_best.solution
def curvature(s: float, q: float) -> float:
    return -(((q**2 - s) / (q * s)) ** 4) / 2


@curvature_at_best.slip
def in_the_logarithm(s: float, q: float) -> float:
    """Your curvature is with respect to ln α, not α."""
    return curvature(s, q) * best(s, q) ** 2


@curvature_at_best.slip
def quality_term_halved(s: float, q: float) -> float:
    """In your λ″, the term in q² is half what it should be. What is the derivative of (α + s)⁻²?"""
    return factor_two_missing(best(s, q), s, q)


@curvature_at_best.slip
def at_the_wrong_point(s: float, q: float) -> float:
    """You evaluate λ″ at a point that is stationary only when s = 1. Check the units of your α."""
    return second_derivative(sparsity_not_squared(s, q), s, q)
