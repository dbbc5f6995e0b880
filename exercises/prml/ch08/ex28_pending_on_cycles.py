"""With a cycle, some message is always pending.

A connected factor graph is given without its tables: `graph` maps each factor's name to the
tuple of its variables' names, and links the factor to each of them. Both factors and variables
are nodes. A directed link is a pair (sender, receiver) of neighbours.

At the start every directed link is pending. Messages are sent one at a time, along pending links
only. Once a has sent to b, the link (a, b) is pending if and only if a has received a message
from a neighbour other than b since it last sent to b.

Show that if the graph has a cycle, then at every moment at least one link is pending.
"""

from typing import Annotated, Any

from checker.model import Draw, data, part
from checker.numeric import expect
from checker.numeric.pictures import Picture, graph_of
from exercises.prml.ch08.drawings import factor_graph, links_compared
from exercises.prml.ch08.factor_graphs import (
    SCOPES,
    Scopes,
    directed_links,
    links_of,
    neighbours_in,
    tree_scopes,
)
from exercises.prml.ch08.graphs import Link, one_of, shuffled

# Two factors on the same pair of variables make a cycle of four nodes.
SQUARE_WITH_LEAF: Scopes = {"f0": ("x0", "x1"), "f1": ("x1", "x0"), "f2": ("x0",)}


def _graph(draw: Draw) -> Scopes:
    """A tree, with up to two more factors that each close a cycle."""
    scopes = tree_scopes(draw)
    variables = sorted({variable for _, variable in links_of(scopes)})
    for _ in range(draw.number % 3):
        scopes[f"f{len(scopes)}"] = tuple(shuffled(draw, variables)[:2])
    return dict(zip(scopes, shuffled(draw, list(scopes.values())), strict=True))


def pending_after(graph: Scopes, history: list[Link]) -> set[Link]:
    last_sent = {link: time for time, link in enumerate(history)}

    def has_news(a: str, b: str) -> bool:
        return any(to == a and sender != b for sender, to in history[last_sent[a, b] :])

    return {link for link in directed_links(graph) if link not in last_sent or has_news(*link)}


def moment(draw: Draw) -> dict[str, Any]:
    """Some way into a run."""
    graph = _graph(draw)
    history: list[Link] = []
    for _ in range(1 + draw.rng.integers(3 * len(links_of(graph)))):
        if pending := sorted(pending_after(graph, history)):
            history.append(one_of(draw, pending))
    before = pending_after(graph, history[:-1])
    return {"scopes": graph, "pending": before, "link": history[-1], "history": history}


@part(cases=96)
def send_pending(
    graph: Annotated[Scopes, SCOPES.taken_from(moment, "scopes")],
    pending: Annotated[set[Link], data("set of directed links").taken_from(moment, "pending")],
    link: Annotated[Link, data("a member of that set").taken_from(moment, "link")],
) -> set[Link]:
    """Return the set of pending links after a message is sent along `link`.

    `pending` is the set just before.
    """


@send_pending.verifier
def from_the_whole_history(graph: Scopes, history: list[Link]) -> set[Link]:
    return pending_after(graph, history)


@send_pending.picture
def links_amiss(
    graph: Scopes, link: Link, answer: set[Link], expected: set[Link]
) -> Picture | None:
    """The links on which the two sets agree would only crowd it."""
    return links_compared(
        f"Your pending links after {link[0]} sends to {link[1]}: the differences",
        answer - expected,
        expected - answer,
        **factor_graph(graph),
        marked_nodes={"first": ("sender", link[:1]), "second": ("receiver", link[1:])},
    )


@part(cases=96)
def never_empty_set(graph: Annotated[Scopes, SCOPES.drawn_by(_graph)]) -> set[Link] | None:
    """Return a set of directed links of which one is always pending, or None for a tree.

    To prove it, the set must not be empty, and with each link (a, b) it must hold a link (b, c)
    with c ≠ a. Any such set is right.
    """


never_empty_set.case("two factors on the same pair", graph=SQUARE_WITH_LEAF)


@never_empty_set.verifier
def each_link_has_a_successor(answer: set[Link] | None, graph: Scopes) -> None:
    if len(links_of(graph)) == len(neighbours_in(graph)) - 1:
        expect(answer is None, "the graph is a tree, so the result should be None")
        return
    expect(links := answer or set(), "the graph has a cycle, so a set with some links is needed")
    expect(links <= set(directed_links(graph)), "the set holds a pair that is not a link")
    for a, b in sorted(links):
        expect(any(u == b and c != a for u, c in links), f"the link {(a, b)} has no successor")


@never_empty_set.picture
def set_on_the_graph(answer: set[Link] | None, graph: Scopes) -> Picture | None:
    links = answer or set()
    dead_ends = [(a, b) for a, b in links if not any(u == b and c != a for u, c in links)]
    return graph_of(
        "Your set on the graph" if links else "The graph, for which you give no links",
        **factor_graph(graph),
        marked_arrows={
            "first": ("in your set", links),
            "second": ("in your set, but no link", links - set(directed_links(graph))),
            "wrong": ("in your set, with no successor", dead_ends),
        },
    )
