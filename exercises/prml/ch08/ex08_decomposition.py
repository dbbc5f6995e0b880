"""Dropping a variable from an independence statement.

For discrete variables, a ⊥ b | d means that p(a, b | d) = p(a | d) p(b | d) wherever p(d) > 0.
Show that a ⊥ (b, c) | d implies a ⊥ b | d, by building the two factors. Then show that the
step cannot be reversed.
"""

from typing import Annotated, NamedTuple

from checker.model import Array, Dim, distributions, part, stacked
from checker.numeric import expect
from exercises.prml.ch08.tables import (
    DEPENDENT_ABOVE,
    INDEPENDENT_BELOW,
    dependence,
    expect_distribution,
    summed,
)

A, B, C, D = Dim("A", min=2), Dim("B", min=2), Dim("C", min=2), Dim("D")


class ReducedFactors(NamedTuple):
    F: Array
    G: Array


@part
def reduced_factors(
    p_a_given_d: Annotated[Array, distributions(D, A)],
    p_bc_given_d: Annotated[Array, stacked(D, distributions(B, C, joint=True))],
) -> ReducedFactors:
    """Return (F, G), whose rows sum to 1, with p(a, b | d) = F[d, a] · G[d, b].

    You are told that p(a, b, c | d) = p_a_given_d[d, a] · p_bc_given_d[d, b, c].
    """


@reduced_factors.verifier
def by_enumeration(p_a_given_d: Array, p_bc_given_d: Array) -> ReducedFactors:
    p_ab = summed([(tuple("da"), p_a_given_d), (tuple("dbc"), p_bc_given_d)], "abd")
    expect(dependence(p_ab) < INDEPENDENT_BELOW, "p(a, b | d) does not factorise")
    return ReducedFactors(p_ab.sum(axis=1).T, p_ab.sum(axis=0).T)


@part
def converse_counterexample() -> Array:
    """Return a joint table p[a, b, c, d] with a ⊥ b | d and a ⊥ c | d, but not a ⊥ (b, c) | d.

    It has four axes, of any lengths, and may hold zeros. The independences and the sum of 1 must
    hold to 1e-9. Somewhere, p(a, b, c | d) must differ from p(a | d) p(b, c | d) by over 1e-3.
    """


@converse_counterexample.verifier
def pairwise_but_not_jointly(answer: Array) -> None:
    expect(answer.ndim == 4, "the table should have four axes")
    expect_distribution("the table", answer)
    expect(dependence(answer.sum(axis=2)) <= INDEPENDENT_BELOW, "a and b are dependent given d")
    expect(dependence(answer.sum(axis=1)) <= INDEPENDENT_BELOW, "a and c are dependent given d")
    with_pair = dependence(answer.reshape(len(answer), -1, answer.shape[-1]))
    expect(with_pair > DEPENDENT_ABOVE, "a is independent of (b, c) given d, or nearly so")
