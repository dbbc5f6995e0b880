"""The sum-product algorithm on a tree [8.66, 8.69]."""

from collections.abc import Callable, Sequence
from functools import reduce
from math import prod

import numpy as np

from checker.model import Array
from checker.proof import Proof
from exercises.prml.ch08.factor_graphs import (
    FactorGraph,
    Messages,
    Scopes,
    neighbours_in,
    scopes_of,
)
from exercises.prml.ch08.graphs import Link
from reference.prml.ch08.symbolic import named
from reference.prml.ch08.trees import two_passes


def weighted(table: Array, vectors: Sequence[Array]) -> Array:
    """The table times one vector along each axis."""
    return np.asarray(table * reduce(np.multiply.outer, vectors))


def sum_product(
    graph: FactorGraph, relay: Callable[[Link, Array], Array] = lambda _, message: message
) -> Messages:
    """Every message, unscaled. `relay` sees each that is a sum, and returns what is passed on."""
    neighbours = neighbours_in(scopes_of(graph))
    messages: Messages = {}
    for sender, receiver in two_passes(neighbours, next(iter(graph))):
        factor, variable = (sender, receiver) if sender in graph else (receiver, sender)
        scope, table = graph[factor]
        axis = scope.index(variable)
        unit = np.ones(table.shape[axis], dtype=table.dtype)
        heard = [unit if n == receiver else messages[n, sender] for n in neighbours[sender]]
        if sender == variable:
            messages[sender, receiver] = prod(heard, start=unit)
            continue
        others = tuple(k for k in range(table.ndim) if k != axis)
        message = weighted(table, heard).sum(axis=others)
        messages[sender, receiver] = relay((sender, receiver), message) if others else message
    return messages


def symbolic_graph(proof: Proof, scopes: Scopes) -> FactorGraph:
    return {f: (scope, proof.table(f, *(2,) * len(scope))) for f, scope in scopes.items()}


def named_messages(proof: Proof, graph: FactorGraph) -> Messages:
    return sum_product(graph, lambda link, message: named(proof, f"μ[{'→'.join(link)}]", message))
