"""The chain as a special case of sum-product.

A chain of N ≥ 2 discrete nodes has p(x) ∝ ∏_k psis[k][x_k, x_{k+1}], with positive tables. In
its factor graph the variables are named "x0", …, and the factor "fk" holds psis[k] and joins x_k
to x_{k+1}, for k = 0, …, N − 2. The numbers of states may differ.

In sum-product, each link carries one vector each way, over the states of the link's variable:
- a variable sends a factor the product of the messages from its other factors, or ones [8.69];
- a factor sends a variable its table times the messages from its other variables, summed over
  those variables [8.66].

Show that these are the chain's own messages: α_0 and β_{N−1} are all ones, and

    α_n(x_n) = ∑ psis[n − 1][x_{n−1}, x_n] α_{n−1}(x_{n−1}), summed over x_{n−1}    [8.55],
    β_n(x_n) = ∑ psis[n][x_n, x_{n+1}] β_{n+1}(x_{n+1}), summed over x_{n+1}        [8.57].

Erratum: The book prints the potential in [8.57] with its indices and arguments reversed. It is the
same table as in the joint, not its transpose.
"""

from typing import Annotated, NamedTuple

import numpy as np

from checker.model import Array, Dim, Draw, Vector, data, part, sizes
from checker.numeric import expect
from checker.numeric.pictures import Picture
from exercises.prml.ch08.chains import Chain, left_sum, long_chains, right_sum
from exercises.prml.ch08.drawings import factor_graph, links_compared
from exercises.prml.ch08.factor_graphs import (
    FactorGraph,
    Messages,
    directed_links,
    enumerated_message,
    scopes_of,
)
from exercises.prml.ch08.graphs import Link
from exercises.prml.ch08.tables import expect_proportional


def factor_graph_of(psis: list[Array]) -> FactorGraph:
    return {f"f{k}": ((f"x{k}", f"x{k + 1}"), psi) for k, psi in enumerate(psis)}


def _inner_node(draw: Draw) -> int:
    return int(draw.rng.integers(1, draw["N"] - 1))


class CarryingLinks(NamedTuple):
    alpha_links: set[Link]
    beta_links: set[Link]


@part
def chain_messages(psis: Chain) -> dict[Link, Vector]:
    """Return all 4(N − 1) messages, as a dict with keys (sender, receiver) such as ("x0", "f0").

    Each may be scaled by any positive number. N may be 40.
    """


chain_messages.case("a long chain", psis=long_chains(40))


@chain_messages.verifier
def each_sums_the_senders_side(answer: Messages, psis: Chain) -> None:
    links = directed_links(scopes_of(factor_graph_of(psis)))
    expect(answer.keys() == set(links), "the keys should be the links, each in both directions")
    place = {f"x{k}": 2 * k for k in range(len(psis) + 1)}
    place |= {f"f{k}": 2 * k + 1 for k in range(len(psis))}
    for sender, receiver in links:
        node = int((sender if sender[0] == "x" else receiver)[1:])
        side = left_sum if place[sender] < place[receiver] else right_sum
        name = f"the message from {sender} to {receiver}"
        expect_proportional(name, answer[sender, receiver], side(psis, node))


@part
def links_carrying(
    n: Annotated[int, data("inner node, from 1 to N − 2", _inner_node)],
    N: Annotated[int, sizes(Dim("N", min=3, max=7))],
) -> CarryingLinks:
    """Return (alpha_links, beta_links), two sets of pairs (sender, receiver).

    They hold all the links whose message is α_n, and β_n, whatever the tables are.
    """


@links_carrying.verifier
def by_comparing_messages(n: int, N: int, rng: np.random.Generator) -> CarryingLinks:
    psis = list(rng.uniform(0.5, 2, (N - 1, 2, 2)))
    graph = factor_graph_of(psis)
    messages = {link: enumerated_message(graph, *link) for link in directed_links(scopes_of(graph))}

    def carrying(vector: Array) -> set[Link]:
        return {link for link, message in messages.items() if abs(message - vector).max() < 1e-9}

    return CarryingLinks(carrying(left_sum(psis, n)), carrying(right_sum(psis, n)))


@links_carrying.picture
def on_the_chain(N: int, answer: CarryingLinks, expected: CarryingLinks) -> Picture | None:
    chain = factor_graph(scopes_of(factor_graph_of([np.ones((2, 2))] * (N - 1))))
    sets = zip(CarryingLinks._fields, answer, expected, strict=True)
    name, yours, right = next(each for each in sets if each[1] != each[2])
    return links_compared(f"Your {name}", yours, right, **chain)
