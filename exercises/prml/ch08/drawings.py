"""Pictures of this chapter's graphs, with what is wrong in an answer marked."""

from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import Any

from checker.numeric.pictures import Picture, graph_of
from exercises.prml.ch08.dags import Parents
from exercises.prml.ch08.factor_graphs import Scopes, links_of


def links_compared(
    title: str, yours: Collection[Any], right: Collection[Any], **graph: Any
) -> Picture | None:
    """Two sets of directed links. Over a factor graph, the shared ones need a mark of their own."""
    yours, right = set(yours), set(right)
    shared = sorted(yours & right, key=repr)
    return graph_of(
        title,
        arrows=shared,
        marked_arrows={
            "first": ("right", shared if "lines" in graph else ()),
            "missing": ("missing", right - yours),
            "wrong": ("should not be there", yours - right),
        },
        **graph,
    )


def one_graph_amiss(
    yours: Collection[frozenset[Any]], right: Collection[frozenset[Any]], nodes: Collection[str]
) -> Picture | None:
    """Of two collections of directed graphs, one that is in only one of them."""
    if extra := set(yours) - set(right):
        return graph_of(
            "You list this graph, but should not", nodes, arrows=min(map(sorted, extra))
        )
    missing = min(map(sorted, set(right) - set(yours)))
    return graph_of("This graph is missing from your answer", nodes, arrows=missing)


def factor_graph(scopes: Scopes) -> dict[str, Any]:
    """As keywords for `graph_of`."""
    return {"lines": links_of(scopes), "factors": scopes}


def path_query(
    title: str, parents: Parents, path: Sequence[str], observed: Collection[str], *chosen: str
) -> Picture | None:
    """A path between two nodes, and the node that the student thinks blocks it."""
    steps = {(u, v) if u in parents[v] else (v, u) for u, v in pairwise(path)}
    return graph_of(
        title,
        parents,
        arrows=[(u, v) for v in parents for u in parents[v]],
        observed=observed,
        marked_nodes={
            "first": ("start", path[:1]),
            "second": ("end", path[-1:]),
            "wrong": ("your node", [node for node in chosen if node in parents]),
        },
        marked_arrows={"first": ("the path", steps)},
    )
