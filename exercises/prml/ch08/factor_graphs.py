"""Factor graphs [8.59]: random ones, and their messages from the definition."""

from collections.abc import Iterator
from typing import Annotated

import numpy as np

from checker.model import Array, Dim, Draw, data
from exercises.prml.ch08.graphs import (
    Link,
    both_ways,
    neighbours_of,
    one_of,
    rooted_trees,
    shuffled,
    side_of,
)
from exercises.prml.ch08.tables import Factor, potential, state_counts, states_of, summed

# The variables of each factor, with and without its table.
FactorGraph = dict[str, Factor]
Scopes = dict[str, tuple[str, ...]]
Messages = dict[Link, Array]

FACTORS = Dim("factors", max=5)
SCOPES = data("dict from each factor to the tuple of its variables")
# It has a factor of one variable, one of three, and a variable with three neighbours.
BRANCHING: Scopes = {
    "f2": ("x3", "x0", "x4"),
    "f0": ("x0",),
    "f3": ("x1", "x0"),
    "f1": ("x4", "x2"),
    "f4": ("x2",),
}


def scopes_of(graph: FactorGraph) -> Scopes:
    return {name: scope for name, (scope, _) in graph.items()}


def links_of(scopes: Scopes) -> list[Link]:
    """As (factor, variable)."""
    return [(factor, variable) for factor, scope in scopes.items() for variable in scope]


def neighbours_in(scopes: Scopes) -> dict[str, list[str]]:
    return neighbours_of(links_of(scopes))


def directed_links(scopes: Scopes) -> list[Link]:
    return both_ways(links_of(scopes))


def random_scopes(draw: Draw, factors: int) -> Scopes:
    """A tree in which each factor hangs from one old variable, and brings up to two new ones."""
    arities = shuffled(draw, [3, 2, 1, 2, 2, 2] * (1 + factors // 6))[:factors]
    names = iter(shuffled(draw, [f"x{k}" for k in range(1 + sum(arities) - factors)]))
    variables, scopes = [next(names)], {}
    for label, arity in zip(draw.rng.permutation(factors), arities, strict=True):
        new = [next(names) for _ in range(arity - 1)]
        scopes[f"f{label}"] = tuple(shuffled(draw, [one_of(draw, variables), *new]))
        variables += new
    return dict(sorted(scopes.items()))


def tree_scopes(draw: Draw) -> Scopes:
    return random_scopes(draw, draw(FACTORS))


def with_tables(draw: Draw, scopes: Scopes) -> FactorGraph:
    variables = sorted({variable for _, variable in links_of(scopes)})
    states = dict(zip(variables, state_counts(draw, len(variables), most=3), strict=True))
    return {
        f: (scope, potential(draw, *map(states.__getitem__, scope))) for f, scope in scopes.items()
    }


def small_factor_trees(most_nodes: int) -> Iterator[Scopes]:
    """Every shape of tree, once with a factor as the node "n0" and once with a variable."""
    for links in rooted_trees(most_nodes):
        neighbours, is_even = neighbours_of(links), {"n0": True}
        for parent, child in links:
            is_even[child] = not is_even[parent]
        for parity in (True, False):
            yield {node: tuple(neighbours[node]) for node in neighbours if is_even[node] == parity}


def enumerated_message(graph: FactorGraph, sender: str, receiver: str) -> Array:
    """The factors on the sender's side, summed over all variables but the link's own."""
    variable = receiver if sender in graph else sender
    side = side_of(neighbours_in(scopes_of(graph)), sender, receiver)
    unit = ((variable,), np.ones(states_of(graph.values())[variable], dtype=int))
    return summed([unit, *(graph[name] for name in graph if name in side)], [variable])


def given_message(graph: FactorGraph, sender: str, receiver: str) -> Array:
    """The same, as an input. Products of tenths are exact to a few decimals."""
    return enumerated_message(graph, sender, receiver).astype(float).round(len(graph))


FactorTree = Annotated[Scopes, SCOPES.drawn_by(tree_scopes)]
