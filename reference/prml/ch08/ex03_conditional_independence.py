from fractions import Fraction

import numpy as np

from checker.model import Array
from checker.proof import Proof, Sym
from exercises.prml.ch08.ex03_conditional_independence import (
    ConditionalTables,
    MarginalTables,
    conditional_tables,
    marginal_tables,
)
from exercises.prml.ch08.three_variables import BOOK_TABLE
from reference.prml.ch08.symbolic import conditional, cross_difference, exactly, named

_SIGNS = np.array([[1, -1], [-1, 1]])


def _derive_gap(proof: Proof, title: str, gap: Array, q: Array, meaning: str) -> None:
    """For a 2×2 distribution q, the two sides of the test differ by ± its determinant."""
    determinant = proof.define("Δ", cross_difference(q))
    apart = np.outer(q.sum(axis=1), q.sum(axis=0))
    proof.claim(title, gap, _SIGNS * determinant)
    proof.step(meaning, q - apart)
    proof.step("multiply the first term by the total of q, which is 1", q * q.sum() - apart)
    proof.step("multiply out: two products survive", _SIGNS * determinant)


@marginal_tables.derivation
def derive_marginal(proof: Proof, solution: Sym) -> None:
    p = conditional(proof, "p", 8).reshape(2, 2, 2)
    q = named(proof, "q", p.sum(axis=2))
    _derive_gap(proof, "p(a, b) − p(a) p(b) = ±Δ", np.subtract(*solution(p)), q, "q is p(a, b)")
    gap = np.subtract(*solution(exactly(BOOK_TABLE)))
    proof.exhaust(
        "in the book's table Δ = 0.336·0.144 − 0.264·0.256 = −0.0192, so each gap is not 0",
        np.ndindex(2, 2),
        lambda ab: gap[ab] == Fraction("-0.0192") * int(_SIGNS[ab]),
    )


@marginal_tables.solution
def sum_over_c(p: Array) -> MarginalTables:
    p_ab = p.sum(axis=2)
    return MarginalTables(p_ab, np.outer(p_ab.sum(axis=1), p_ab.sum(axis=0)))


@marginal_tables.slip
def joint_twice(p: Array) -> MarginalTables:
    """You return p(a, b) twice. The second table is built from two separate marginals."""
    return MarginalTables(p.sum(axis=2), p.sum(axis=2))


@marginal_tables.slip
def first_axis_summed(p: Array) -> MarginalTables:
    """Your tables are over b and c. The axis that you sum over is the one that disappears."""
    return sum_over_c(np.moveaxis(p, 0, 2))


@conditional_tables.derivation
def derive_conditional(proof: Proof, solution: Sym) -> None:
    p = proof.table("p", 2, 2, 2)
    q = named(proof, "q", p[:, :, 0] / proof.define("p(c=0)", p[:, :, 0].sum()))
    gap = np.subtract(*solution(p))[:, :, 0]
    title = "p(a, b | c) − p(a | c) p(b | c) = ±Δ at c = 0, and likewise at c = 1"
    _derive_gap(proof, title, gap, q, "q is p(a, b | c = 0)")
    together, apart = solution(exactly(BOOK_TABLE))
    proof.exhaust(
        "in the book's table 0.192·0.048 = 0.048·0.192 and 0.144·0.096 = 0.216·0.064: no gap",
        np.ndindex(2, 2, 2),
        lambda abc: together[abc] == apart[abc],
    )


@conditional_tables.solution
def divide_by_p_c(p: Array) -> ConditionalTables:
    given_c = p / p.sum(axis=(0, 1))
    return ConditionalTables(given_c, given_c.sum(axis=1)[:, None] * given_c.sum(axis=0))


@conditional_tables.slip
def independence_assumed(p: Array) -> ConditionalTables:
    """You return one table twice. The two agree for the book's table, but not for every p."""
    together = divide_by_p_c(p).p_ab_given_c
    return ConditionalTables(together, together)


@conditional_tables.slip
def slices_not_divided(p: Array) -> ConditionalTables:
    """A slice of the joint is not yet a conditional. What does it sum to?"""
    return ConditionalTables(p, p.sum(axis=1)[:, None] * p.sum(axis=0))


@conditional_tables.slip
def normalised_over_c(p: Array) -> ConditionalTables:
    """Your first table sums to 1 over c, so it is p(c | a, b)."""
    wrong = p / p.sum(axis=2, keepdims=True)
    return ConditionalTables(wrong, wrong.sum(axis=1)[:, None] * wrong.sum(axis=0))
