"""Counting undirected graphs.

The nodes 0, …, M − 1 are labelled, so two graphs are the same only if they link the same pairs.
A link has no direction and joins two different nodes, and a pair has at most one. Count the
graphs, and list them.
"""

from collections import Counter
from collections.abc import Collection
from functools import cache, partial
from itertools import combinations
from math import comb
from typing import Annotated

import numpy as np

from checker.model import Dim, part, sizes
from checker.numeric import expect
from checker.numeric.pictures import Picture, graph_of

Graph = frozenset[frozenset[int]]
_MOST_TO_LIST = 4


@cache
def graphs_from_matrices(M: int) -> set[Graph]:
    """Those of all 0/1 matrices that are symmetric, with a zero diagonal."""
    matrices = np.indices((2,) * M**2, dtype=np.int8).reshape(M, M, -1)
    is_graph = (matrices == matrices.swapaxes(0, 1)).all(axis=(0, 1)) & (matrices.trace() == 0)
    adjacencies = np.moveaxis(matrices[:, :, is_graph], 2, 0)
    return {frozenset(map(frozenset, np.argwhere(matrix).tolist())) for matrix in adjacencies}


@part
def count_graphs(M: Annotated[int, sizes(Dim("M", max=11))]) -> int:
    """Return the number of undirected graphs on M nodes, for M from 1 to 11."""


@count_graphs.verifier(when=lambda M: M <= _MOST_TO_LIST)
def by_brute_force(M: int) -> int:
    return len(graphs_from_matrices(M))


@count_graphs.verifier
def by_number_of_links(M: int) -> int:
    pairs = len(list(combinations(range(M), 2)))
    return sum(comb(pairs, links) for links in range(pairs + 1))


@part
def all_graphs(M: Annotated[int, sizes(Dim("M", max=_MOST_TO_LIST))]) -> list[Graph]:
    """Return a list with every graph on M nodes exactly once, in any order, for M from 1 to 4.

    A graph is a set or a list of links. A link is a pair of nodes, in either order.
    """


@all_graphs.verifier
def complete_without_repeats(answer: list[Graph], M: int) -> None:
    expect(set(answer) <= graphs_from_matrices(M), "a link does not join two of the M nodes")
    repeated = [graph for graph, count in Counter(answer).items() if count > 1]
    expect(not repeated, "a graph is listed twice", partial(_smallest, "Listed twice", M, repeated))
    missing = graphs_from_matrices(M) - set(answer)
    expect(not missing, "a graph is missing", partial(_smallest, "Missing", M, missing))


def _smallest(fault: str, M: int, graphs: Collection[Graph]) -> Picture | None:
    links = min(
        (sorted((min(link), max(link)) for link in graph) for graph in graphs),
        key=lambda links: (len(links), links),
    )
    return graph_of(
        f"{fault}: this graph{'' if links else ', with no links'}", range(M), lines=links
    )
