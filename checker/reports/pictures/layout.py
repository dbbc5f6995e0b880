"""Where the nodes of a small graph go, in units of the distance between neighbours."""

import math
from graphlib import CycleError, TopologicalSorter
from statistics import fmean

from checker.numeric.pictures.kinds import Graph, Point

Neighbours = dict[str, list[str]]


def places(graph: Graph) -> dict[str, Point]:
    """Arrows point down where they can. Without arrows of its own, a graph runs left to right."""
    names = [node.name for node in graph.nodes]
    if lines := [(link.start, link.end) for link in graph.links if not link.is_directed]:
        neighbours = _neighbours(names, lines)
        across = _spread(_distances(neighbours), neighbours)
        return {name: (depth, offset) for name, (offset, depth) in across.items()}
    arrows = [(link.start, link.end) for link in graph.links]
    # A student's wrong arrow may close a cycle that the graph itself does not have.
    sound = [(link.start, link.end) for link in graph.links if link.mark != "wrong"]
    try:
        depths = _generations(names, sound)
    except CycleError:
        return _circle(names)
    return _spread(depths, _neighbours(names, arrows))


def _neighbours(names: list[str], pairs: list[tuple[str, str]]) -> Neighbours:
    neighbours: Neighbours = {name: [] for name in names}
    for u, v in pairs:
        neighbours[u].append(v)
        neighbours[v].append(u)
    return neighbours


def _generations(names: list[str], arrows: list[tuple[str, str]]) -> dict[str, int]:
    parents = {name: [u for u, v in arrows if v == name] for name in names}
    depths: dict[str, int] = {}
    for name in TopologicalSorter(parents).static_order():
        depths[name] = max((depths[parent] + 1 for parent in parents[name]), default=0)
    # A node with no parent sits just above its first child, which keeps its arrows short.
    for name in names:
        if not parents[name]:
            depths[name] = min((depths[v] - 1 for u, v in arrows if u == name), default=0)
    return {name: depths[name] for name in names}


def _distances(neighbours: Neighbours) -> dict[str, int]:
    """From one end of each connected piece."""
    depths: dict[str, int] = {}
    for name in neighbours:
        if name not in depths:
            end = [*_breadth_first(neighbours, name)][-1]
            ends = sorted([end, [*_breadth_first(neighbours, end)][-1]])
            depths |= _breadth_first(neighbours, ends[0])
    return depths


def _breadth_first(neighbours: Neighbours, start: str) -> dict[str, int]:
    depths, queue = {start: 0}, [start]
    for name in queue:
        for other in neighbours[name]:
            if other not in depths:
                depths[other] = depths[name] + 1
                queue.append(other)
    return depths


def _spread(depths: dict[str, int], neighbours: Neighbours) -> dict[str, Point]:
    """Each layer is sorted by where its nodes' neighbours lie, so that few links cross."""
    layers = [[v for v in depths if depths[v] == depth] for depth in sorted({*depths.values()})]
    offsets = {v: n - (len(layer) - 1) / 2 for layer in layers for n, v in enumerate(layer)}

    def pull(name: str, side: int) -> float:
        near = [offsets[v] for v in neighbours[name] if (depths[v] - depths[name]) * side > 0]
        return fmean(near) if near else offsets[name]

    for side in (-1, 1, -1):
        for layer in layers[::-side]:
            pulls = {name: pull(name, side) for name in layer}
            layer.sort(key=pulls.__getitem__)
            offsets |= {name: n - (len(layer) - 1) / 2 for n, name in enumerate(layer)}
    return {name: (offsets[name], depths[name]) for name in depths}


def _circle(names: list[str]) -> dict[str, Point]:
    radius, step = max(0.7, len(names) / 4.5), 2 * math.pi / len(names)
    return {
        name: (radius * math.sin(n * step), -radius * math.cos(n * step))
        for n, name in enumerate(names)
    }
