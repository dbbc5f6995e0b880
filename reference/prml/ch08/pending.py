"""Pending messages, and the states that a run can reach."""

from collections.abc import Iterator

from exercises.prml.ch08.factor_graphs import Scopes, directed_links, neighbours_in
from exercises.prml.ch08.graphs import Link


def successors(graph: Scopes) -> dict[Link, set[Link]]:
    """The links that a message along each link makes pending."""
    neighbours = neighbours_in(graph)
    return {(a, b): {(b, c) for c in neighbours[b] if c != a} for a, b in directed_links(graph)}


def reachable_states(graph: Scopes) -> Iterator[frozenset[Link]]:
    """Every set of pending links that some schedule leads to."""
    after = successors(graph)
    unexplored = [frozenset(after)]
    seen = set(unexplored)
    while unexplored:
        yield (state := unexplored.pop())
        new = {state - {link} | after[link] for link in state} - seen
        seen |= new
        unexplored += new
