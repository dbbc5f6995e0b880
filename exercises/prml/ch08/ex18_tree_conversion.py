"""Directed and undirected trees.

In a directed tree, one node, the root, has no parent and every other node has exactly one. Its
distribution is p(root) ∏ p(child | parent). An undirected tree's distribution is proportional
to a product with one potential for each link. Show that each form can be written as the other,
and find all the directed trees that one undirected tree gives.

Nodes are strings, and a tree has at least two. All tables are positive.
- `parents` maps each node to a tuple: () for the root, and (parent,) for the others.
- `tables` maps the root to the vector p(root), and each other node to p(node | parent), indexed
  [parent's state, node's state].
- `potentials` maps each link (u, v), named once in either order, to a matrix [u's state, v's].
"""

from collections import Counter
from itertools import product
from typing import Annotated, Any, NamedTuple

from checker.model import Array, Dim, Draw, Matrix, data, distributions, part
from checker.numeric import expect, expect_close
from checker.numeric.pictures import Picture
from exercises.prml.ch08.dags import Parents, arrows_of, parents_from
from exercises.prml.ch08.drawings import links_compared, one_graph_amiss
from exercises.prml.ch08.graphs import (
    Link,
    neighbours_of,
    one_of,
    random_tree,
    shuffled,
    simple_paths,
)
from exercises.prml.ch08.tables import Factor, marginal, potential, state_counts, summed

Tables = dict[str, Array]
Potentials = dict[Link, Array]


def _tree(draw: Draw) -> list[Link]:
    return random_tree(draw, draw(Dim("nodes", min=2, max=6)))


def _states(draw: Draw, links: list[Link]) -> dict[str, int]:
    nodes = shuffled(draw, list(neighbours_of(links)))
    return dict(zip(nodes, state_counts(draw, len(nodes), most=3), strict=True))


def _undirected(draw: Draw) -> list[Link]:
    return [one_of(draw, [(u, v), (v, u)]) for u, v in _tree(draw)]


def _potentials(draw: Draw) -> Potentials:
    states = _states(draw, links := _undirected(draw))
    return {(u, v): potential(draw, states[u], states[v]) for u, v in links}


def _directed_model(draw: Draw, arrows: list[Link]) -> dict[str, Any]:
    states = _states(draw, arrows)
    parents = parents_from(states, arrows)
    shapes = {node: [states[v] for v in (*parents[node], node)] for node in parents}
    return {"dag": parents, "tables": {v: draw(distributions(*shapes[v])) for v in parents}}


def directed_model(draw: Draw) -> dict[str, Any]:
    return _directed_model(draw, _tree(draw))


def _root(draw: Draw) -> str:
    potentials: Potentials = draw["potentials"]
    return one_of(draw, list(neighbours_of(potentials)))


def directed_factors(parents: Parents, tables: Tables) -> list[Factor]:
    return [((*parents[node], node), tables[node]) for node in parents]


class DirectedTree(NamedTuple):
    parents: Parents
    tables: Tables


@part
def to_undirected(
    parents: Annotated[Parents, data("dict of tuples").taken_from(directed_model, "dag")],
    tables: Annotated[Tables, data("dict of arrays").taken_from(directed_model, "tables")],
) -> dict[Link, Matrix]:
    """Return non-negative potentials, one for each link, whose product is the same distribution.

    The product must equal it with no normalising constant. Any such potentials are right.
    """


to_undirected.case(
    "a root with two children",
    directed_model=lambda draw: _directed_model(draw, [("b", "c"), ("b", "a")]),
)


@to_undirected.verifier
def same_joint(answer: Potentials, parents: Parents, tables: Tables) -> None:
    links = sorted(map(sorted, arrows_of(parents)))
    expect(sorted(map(sorted, answer)) == links, "the keys should be the tree's links, once each")
    for (u, v), table in answer.items():
        shape = (tables[u].shape[-1], tables[v].shape[-1])
        expect(table.shape == shape, f"the potential of {(u, v)} should have shape {shape}")
        expect((table >= 0).all(), f"the potential of {(u, v)} has a negative entry")
    nodes = sorted(parents)
    joint = summed(directed_factors(parents, tables), nodes)
    what = f"The product of your potentials, indexed [{', '.join(nodes)}],"
    expect_close(what, summed(answer.items(), nodes), joint)


@part
def to_directed(
    potentials: Annotated[Potentials, data("dict from links to matrices", _potentials)],
    root: Annotated[str, data("a node", _root)],
) -> DirectedTree:
    """Return (parents, tables) of the directed tree with that root and the same distribution."""


@to_directed.verifier
def by_conditioning_the_joint(potentials: Potentials, root: str) -> DirectedTree:
    tree = DirectedTree({}, {})
    for path in simple_paths(neighbours_of(potentials), root):
        family = marginal(potentials.items(), path[-2:])
        tree.parents[path[-1]] = tuple(path[-2:-1])
        tree.tables[path[-1]] = family / family.sum(axis=-1, keepdims=True)
    return tree


@to_directed.picture
def beside_the_right_tree(answer: DirectedTree, expected: DirectedTree) -> Picture | None:
    yours, right = (set(arrows_of(tree.parents)) for tree in (answer, expected))
    return None if yours == right else links_compared("Your tree", yours, right)


@part
def directed_trees(
    edges: Annotated[list[Link], data("list of the tree's links, as pairs", _undirected)],
) -> set[frozenset[Link]]:
    """Return every directed tree that arises by giving each link in `edges` a direction.

    A tree is a collection of pairs (parent, child). Use sets or lists, in any order.
    """


@directed_trees.verifier
def by_trying_every_orientation(edges: list[Link]) -> set[frozenset[Link]]:
    orientations = product(*([(u, v), (v, u)] for u, v in edges))
    return {frozenset(o) for o in orientations if max(Counter(v for _, v in o).values()) == 1}


@directed_trees.picture
def a_tree_amiss(
    edges: list[Link], answer: set[frozenset[Link]], expected: set[frozenset[Link]]
) -> Picture | None:
    return one_graph_amiss(answer, expected, neighbours_of(edges))
