"""On a tree, the pending messages run out.

A factor graph is given without its tables: `graph` maps each factor's name to the tuple of its
variables' names, and links the factor to each of them. It is a tree. Both factors and variables
are nodes. A directed link is a pair (sender, receiver) of neighbours.

At the start every directed link is pending. Messages are sent one at a time, along pending links
only. Sending along (a, b) clears that link, and makes (b, c) pending for each neighbour c ≠ a of
b. Show that every such schedule stops.

Erratum: Section 8.4.7 of the book suggests that a run ends once each link has been used each way.
That is only the shortest case: a link can be used many times. The book also has no starting rule,
without which a leaf would never send.
"""

from collections.abc import Collection
from functools import partial

from checker.model import part
from checker.numeric import expect
from checker.numeric.pictures import Picture, graph_of
from exercises.prml.ch08.drawings import factor_graph
from exercises.prml.ch08.factor_graphs import BRANCHING, FactorTree, directed_links, neighbours_in
from exercises.prml.ch08.graphs import Link


@part(cases=96)
def link_weights(graph: FactorTree) -> dict[Link, int]:
    """Return a dict that gives every directed link a positive whole number, as its weight.

    The total weight of the pending links must fall with every message, whichever are pending.
    So a link must outweigh all the links that it makes pending, taken together. Any such
    weights are right.
    """


link_weights.case("a branching tree", graph=BRANCHING)


@link_weights.verifier
def every_message_lowers_the_total(answer: dict[Link, int], graph: FactorTree) -> None:
    links, neighbours = directed_links(graph), neighbours_in(graph)
    expect(answer.keys() == set(links), "the keys should be the links, each in both directions")
    expect(min(answer.values()) > 0, "a weight is not positive")
    for a, b in links:
        woken = {(b, c): answer[b, c] for c in neighbours[b] if c != a}
        problem = f"sending along {(a, b)} need not lower the total"
        weights = answer[a, b], sum(woken.values())
        expect(
            weights[0] > weights[1], problem, partial(_outweighed, graph, (a, b), woken, *weights)
        )


def _outweighed(
    graph: FactorTree, link: Link, woken: Collection[Link], weight: int, total: int
) -> Picture | None:
    return graph_of(
        "A link that does not outweigh those that it makes pending",
        **factor_graph(graph),
        marked_arrows={
            "wrong": (f"cleared: weight {weight:.6g}", [link]),
            "first": (f"made pending: {total:.6g} in all", woken),
        },
    )
