"""d-separation, from its definition by blocked paths."""

from collections.abc import Collection, Iterator, Sequence

from exercises.prml.ch08.dags import Parents, arrows_of
from exercises.prml.ch08.graphs import neighbours_of, simple_paths


def paths_from(parents: Parents, start: str) -> Iterator[list[str]]:
    """Every path from `start` that repeats no node. A path may run against the arrows."""
    return simple_paths(neighbours_of(arrows_of(parents)), start)


def colliders(parents: Parents, path: Sequence[str]) -> set[str]:
    """The inner nodes at which both of the path's arrows point."""
    triples = zip(path, path[1:], path[2:], strict=False)
    return {node for before, node, after in triples if {before, after} <= set(parents[node])}


def with_ancestors(parents: Parents, nodes: Collection[str]) -> set[str]:
    found = set(nodes)
    while new := {parent for node in found for parent in parents[node]} - found:
        found |= new
    return found


def blockers(parents: Parents, path: Sequence[str], observed: Collection[str]) -> set[str]:
    """The path's observed non-colliders, and its colliders with nothing observed at or below."""
    meeting = colliders(parents, path)
    observed_non_colliders = set(path[1:-1]).intersection(observed) - meeting
    return observed_non_colliders | (meeting - with_ancestors(parents, observed))


def d_separated(parents: Parents, a: str, b: str, observed: Collection[str]) -> bool:
    paths = (path for path in paths_from(parents, a) if path[-1] == b)
    return all(blockers(parents, path, observed) for path in paths)
