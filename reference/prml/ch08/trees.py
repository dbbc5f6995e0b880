"""Orders in which to walk a tree."""

from collections.abc import Mapping, Sequence

from exercises.prml.ch08.graphs import Link


def outward(neighbours: Mapping[str, Sequence[str]], root: str) -> list[Link]:
    """The links as (parent, child), each after the one that leads to its parent."""
    links = [(root, child) for child in neighbours[root]]
    for parent, node in links:
        links += [(node, child) for child in neighbours[node] if child != parent]
    return links


def two_passes(neighbours: Mapping[str, Sequence[str]], root: str) -> list[Link]:
    """Each link as (sender, receiver), in towards the root and then out again."""
    links = outward(neighbours, root)
    return [(child, parent) for parent, child in reversed(links)] + links
