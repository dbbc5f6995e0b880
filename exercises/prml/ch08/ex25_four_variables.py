"""Sum-product on four variables.

With positive tables, and possibly different numbers of states,

    p(x1, x2, x3, x4) ∝ fa[x1, x2] · fb[x2, x3] · fc[x2, x4]        [8.73].

Its factor graph has the nodes "x1", "x2", "x3", "x4", "fa", "fb" and "fc". Each link carries one
vector each way, over the states of the link's variable:
- a variable sends a factor the product of the messages from its other factors, or ones [8.69];
- a factor sends a variable its table times the messages from its other variables, summed over
  those variables [8.66].

Work out the messages [8.74–8.85], and show that they give the right marginals.

Erratum: In the book, the third line of [8.86] should sum over x1, x3 and x4, and a message in
[8.79] lacks its argument x2.
"""

from typing import Annotated, NamedTuple

from checker.model import Array, Dim, matrices, part
from exercises.prml.ch08.factor_graphs import (
    FactorGraph,
    Messages,
    directed_links,
    enumerated_message,
    scopes_of,
)
from exercises.prml.ch08.tables import marginal

K1, K2, K3, K4 = (Dim(f"K{n}", min=2) for n in range(1, 5))
FactorA = Annotated[Array, matrices(K1, K2, 0.1, 3.0)]
FactorB = Annotated[Array, matrices(K2, K3, 0.1, 3.0)]
FactorC = Annotated[Array, matrices(K2, K4, 0.1, 3.0)]


class ExampleMarginals(NamedTuple):
    p1: Array
    p3: Array
    p12: Array


def example_graph(fa: Array, fb: Array, fc: Array) -> FactorGraph:
    return {"fa": (("x1", "x2"), fa), "fb": (("x2", "x3"), fb), "fc": (("x2", "x4"), fc)}


@part
def example_messages(fa: FactorA, fb: FactorB, fc: FactorC) -> Messages:
    """Return all 12 messages, not rescaled, as a dict with keys (sender, receiver)."""


@example_messages.verifier
def by_summing_each_side(fa: Array, fb: Array, fc: Array) -> Messages:
    graph = example_graph(fa, fb, fc)
    return {link: enumerated_message(graph, *link) for link in directed_links(scopes_of(graph))}


@part
def example_marginals(fa: FactorA, fb: FactorB, fc: FactorC) -> ExampleMarginals:
    """Return (p1, p3, p12): the normalised p(x1), p(x3) and p(x1, x2), indexed [x1, x2]."""


@example_marginals.verifier
def by_enumeration(fa: Array, fb: Array, fc: Array) -> ExampleMarginals:
    factors = example_graph(fa, fb, fc).values()
    return ExampleMarginals(*(marginal(factors, keep) for keep in (["x1"], ["x3"], ["x1", "x2"])))
