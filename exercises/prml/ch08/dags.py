"""Directed acyclic graphs, and the distributions that they define [8.5]."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import combinations, product
from typing import Annotated

import numpy as np

from checker.model import Dim, Draw, data
from exercises.prml.ch08.graphs import Link, shuffled, shuffled_names
from exercises.prml.ch08.tables import Factor

Parents = dict[str, tuple[str, ...]]


def arrows_of(parents: Parents) -> list[Link]:
    return [(parent, child) for child in parents for parent in parents[child]]


def parents_from(nodes: Iterable[str], arrows: Sequence[Link]) -> Parents:
    return {node: tuple(u for u, v in arrows if v == node) for node in nodes}


def random_dag(draw: Draw, count: int) -> Parents:
    names = shuffled_names(draw, count)
    arrows = [pair for pair in combinations(names, 2) if draw.rng.random() < 0.4]
    return parents_from(shuffled(draw, names), shuffled(draw, arrows))


def is_acyclic(count: int, arrows: Iterable[tuple[int, int]]) -> bool:
    """Only a graph with a directed cycle has a walk of as many links as it has nodes."""
    adjacency = np.zeros((count, count))
    for arrow in arrows:
        adjacency[arrow] = 1
    return not np.linalg.matrix_power(adjacency, count).any()


@cache
def all_dags(nodes: str) -> list[Parents]:
    """Every DAG on the nodes, which are single letters."""
    pairs = combinations(range(len(nodes)), 2)
    options: list[list[list[tuple[int, int]]]] = [[[], [(u, v)], [(v, u)]] for u, v in pairs]
    graphs = ([arrow for pick in picks for arrow in pick] for picks in product(*options))
    return [
        parents_from(nodes, [(nodes[u], nodes[v]) for u, v in arrows])
        for arrows in graphs
        if is_acyclic(len(nodes), arrows)
    ]


def generic_conditionals(parents: Parents) -> dict[str, Factor]:
    """Binary conditionals with no independence beyond what the graph implies."""
    rng, factors = np.random.default_rng(0), {}
    for node, its_parents in parents.items():
        on = rng.uniform(0.1, 0.9, (2,) * len(its_parents))
        factors[node] = ((*its_parents, node), np.stack([1 - on, on], axis=-1))
    return factors


def _dag(draw: Draw) -> Parents:
    return random_dag(draw, draw(Dim("nodes", max=7)))


DAGS = data("dict from each node to the tuple of its parents", _dag)
Dag = Annotated[Parents, DAGS]
