"""Undirected chains [8.49]. Potential n joins the nodes n and n + 1, counted from 0."""

from functools import reduce
from itertools import pairwise
from typing import Annotated

import numpy as np

from checker.model import Array, Dim, Draw, Inputs, data
from exercises.prml.ch08.tables import Factor, potential, state_counts, summed

NODES = Dim("N", min=2, max=7)
_DESCRIPTION = "list of N − 1 matrices"


def random_chain(draw: Draw, nodes: int) -> list[Array]:
    return [potential(draw, *shape) for shape in pairwise(state_counts(draw, nodes))]


def long_chains(nodes: int) -> Inputs:
    """Far too many states to enumerate."""
    return data(_DESCRIPTION, lambda draw: [potential(draw, 3, 3) for _ in range(nodes - 1)])


Chain = Annotated[list[Array], data(_DESCRIPTION, lambda draw: random_chain(draw, draw(NODES)))]


def chain_sum(psis: list[Array], keep: tuple[int, ...]) -> Array:
    """The product of the potentials, summed over all nodes but `keep`."""
    # A long chain is first cut down to its ends and the kept nodes, by matrix products.
    stops = range(len(psis) + 1) if len(psis) < NODES.max else sorted({0, *keep, len(psis)})
    spans: list[Factor] = [((a, b), reduce(np.matmul, psis[a:b])) for a, b in pairwise(stops)]
    return summed(spans, keep)


def left_sum(psis: list[Array], n: int) -> Array:
    """The potentials before node n, summed over the nodes before it."""
    return chain_sum(psis[:n], (n,)) if n else np.ones(len(psis[0]), dtype=psis[0].dtype)


def right_sum(psis: list[Array], n: int) -> Array:
    """The potentials after node n, summed over the nodes after it."""
    return left_sum([psi.T for psi in reversed(psis)], len(psis) - n)
