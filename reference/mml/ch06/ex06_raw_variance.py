from collections.abc import Callable

from checker.model import distributions, vectors
from checker.proof import Proof, Sym, dot, entrywise, total
from exercises.mml.ch06.ex06_raw_variance import VALUES, variance_from_moments


@variance_from_moments.derivation
def derive(proof: Proof, given: Callable[..., Sym], m1: Sym, m2: Sym) -> Sym:
    x, p = given("x", vectors(VALUES)), given("p", distributions(VALUES))

    def mean_of(function: Callable[[Sym], Sym]) -> Sym:
        return dot(p, entrywise(function, x))

    proof.assume("p is the distribution of x", total(p), 1)
    proof.assume("m1 is E[x]", dot(p, x), m1)
    proof.assume("m2 is E[x²]", mean_of(lambda x: x**2), m2)
    variance = proof.define("variance", m2 - m1**2)

    proof.claim("the mean squared deviation", mean_of(lambda x: (x - m1) ** 2), variance)
    proof.step("expand the square", mean_of(lambda x: x**2 - 2 * m1 * x + m1**2))
    termwise = mean_of(lambda x: x**2) - 2 * m1 * dot(p, x) + m1**2 * total(p)
    proof.step("an expectation is linear, and m1 is a constant", termwise)
    proof.step("the last two terms are −2·m1² and m1²", variance)
    return variance


@variance_from_moments.solution
def solve(m1: float, m2: float) -> float:
    return m2 - m1**2


@variance_from_moments.slip
def mean_not_squared(m1: float, m2: float) -> float:
    """Check the units: you subtract a length from an area."""
    return m2 - m1


@variance_from_moments.slip
def negated(m1: float, m2: float) -> float:
    """Can a variance be negative?"""
    return m1**2 - m2


@variance_from_moments.slip
def cross_term_lost(m1: float, m2: float) -> float:
    """Your variance grows when x is merely shifted. Expanding a square gives three terms."""
    return m2 + m1**2
