"""Undirected structure: neighbours, paths and trees."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import combinations_with_replacement

from checker.model import Draw

Link = tuple[str, str]

_LETTERS = "abcdefghijkmnpqrstuvw"


def shuffled_names(draw: Draw, count: int) -> list[str]:
    """Letters whose alphabetical order says nothing about the graph."""
    return [_LETTERS[k] for k in draw.rng.permutation(len(_LETTERS))[:count]]


def shuffled[Node: Hashable](draw: Draw, items: Sequence[Node]) -> list[Node]:
    return [items[k] for k in draw.rng.permutation(len(items)).tolist()]


def one_of[Node: Hashable](draw: Draw, items: Sequence[Node]) -> Node:
    return items[int(draw.rng.integers(len(items)))]


def both_ways[Node: Hashable](links: Iterable[tuple[Node, Node]]) -> list[tuple[Node, Node]]:
    return [link for u, v in links for link in ((u, v), (v, u))]


def neighbours_of[Node: Hashable](links: Iterable[tuple[Node, Node]]) -> dict[Node, list[Node]]:
    """The nodes next to each node that has a link, whichever way the links point."""
    neighbours: dict[Node, list[Node]] = {}
    for u, v in dict.fromkeys(both_ways(links)):
        neighbours.setdefault(u, []).append(v)
    return neighbours


def simple_paths[Node: Hashable](
    neighbours: Mapping[Node, Sequence[Node]], start: Node
) -> Iterator[list[Node]]:
    """Every path from `start` that visits no node twice, `[start]` included."""
    unfinished = [[start]]
    while unfinished:
        yield (path := unfinished.pop())
        unfinished += [[*path, node] for node in neighbours.get(path[-1], ()) if node not in path]


def side_of[Node: Hashable](
    neighbours: Mapping[Node, Sequence[Node]], node: Node, away_from: Node
) -> set[Node]:
    """In a tree, the nodes that stay with `node` when its link to `away_from` is cut."""
    return {path[-1] for path in simple_paths(neighbours, away_from) if path[1:2] == [node]}


def random_tree(draw: Draw, count: int) -> list[Link]:
    """The links of a tree, each pointing away from one root."""
    names = shuffled_names(draw, count)
    return shuffled(draw, [(one_of(draw, names[:k]), names[k]) for k in range(1, count)])


def rooted_trees(most_nodes: int) -> Iterator[list[Link]]:
    """Every shape of tree with two or more nodes, rooted at "n0", as (parent, child) links."""
    for count in range(2, most_nodes + 1):
        # Numbering the nodes level by level makes the list of parents non-decreasing.
        for parents in combinations_with_replacement(range(count - 1), count - 1):
            if all(parent <= k for k, parent in enumerate(parents)):
                yield [(f"n{parent}", f"n{k + 1}") for k, parent in enumerate(parents)]
