"""A graphical model, with the nodes and links that matter marked."""

from collections.abc import Collection, Hashable, Iterable, Mapping
from typing import Any

from checker.numeric.pictures.kinds import Graph, Link, Mark, Node

_MAX_NODES, _MAX_LINKS = 24, 60
_MAX_NAME = 14

Pair = tuple[Any, Any]


def graph_of(
    title: str,
    nodes: Iterable[Hashable] = (),
    *,
    arrows: Iterable[Pair] = (),
    lines: Iterable[Pair] = (),
    observed: Collection[Hashable] = (),
    factors: Collection[Hashable] = (),
    marked_nodes: Mapping[Mark, tuple[str, Collection[Any]]] | None = None,
    marked_arrows: Mapping[Mark, tuple[str, Collection[Pair]]] | None = None,
) -> Graph | None:
    """`lines` have no direction. Each mark comes with its words in the legend and its members.

    What is marked is drawn even if the graph lacks it, and the last mark on a thing counts.
    """
    marked_nodes, marked_arrows = marked_nodes or {}, marked_arrows or {}
    if any(
        len(found) > _MAX_LINKS for _, found in (*marked_nodes.values(), *marked_arrows.values())
    ):
        return None
    on_node, on_arrow = _marks(marked_nodes), _marks(marked_arrows)
    directed, undirected = [*dict.fromkeys([*arrows, *on_arrow])], [*lines]
    ends = (end for pair in (*undirected, *directed) for end in pair)
    names = {node: _name(node) for node in (*nodes, *ends, *on_node)}
    if not 1 < len(names) <= _MAX_NODES or len(directed) + len(undirected) > _MAX_LINKS:
        return None
    # Two nodes that read alike, or a link from a node to itself, would be drawn as something else.
    if len({*names.values()}) < len(names) or any(u == v for u, v in (*directed, *undirected)):
        return None
    links = [Link(names[u], names[v], is_directed=False) for u, v in undirected]
    links += [Link(names[u], names[v], on_arrow.get((u, v), "")) for u, v in directed]
    return Graph(
        title,
        tuple(Node(names[v], on_node.get(v, ""), v in observed, v in factors) for v in names),
        tuple(links),
        _key(marked_nodes, on_node),
        _key(marked_arrows, on_arrow),
    )


def _marks(marked: Mapping[Mark, tuple[str, Collection[Any]]]) -> dict[Any, Mark]:
    # Sorted, so that a set gives the same picture in every process.
    return {one: mark for mark, (_, found) in marked.items() for one in sorted(found, key=repr)}


def _key(
    marked: Mapping[Mark, tuple[str, Collection[Any]]], used: dict[Any, Mark]
) -> tuple[tuple[Mark, str], ...]:
    return tuple((mark, label) for mark, (label, _) in marked.items() if mark in used.values())


def _name(node: Any) -> str:
    text = " ".join(map(str, node)) if isinstance(node, tuple) else str(node)
    # A student may have chosen it, and XML has no place for most unprintable characters.
    text = "".join(letter if letter.isprintable() else "?" for letter in text[: _MAX_NAME + 1])
    return text if len(text) <= _MAX_NAME else f"{text[: _MAX_NAME - 1]}…"
