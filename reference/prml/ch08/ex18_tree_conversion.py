from itertools import product
from math import prod

import numpy as np

from checker.model import Array
from checker.proof import Proof, Sym
from exercises.prml.ch08.dags import Parents, arrows_of, parents_from
from exercises.prml.ch08.ex18_tree_conversion import (
    DirectedTree,
    Potentials,
    Tables,
    by_trying_every_orientation,
    directed_factors,
    directed_trees,
    to_directed,
    to_undirected,
)
from exercises.prml.ch08.graphs import Link, neighbours_of, rooted_trees
from exercises.prml.ch08.tables import summed
from reference.prml.ch08.symbolic import (
    claim_in_steps,
    claim_normalised,
    conditional,
    folded,
    named,
)
from reference.prml.ch08.trees import outward
from reference.probabilities import normalised


@to_undirected.derivation
def derive_undirected(proof: Proof, solution: Sym) -> None:
    parents: Parents = {"r": (), "a": ("r",), "b": ("r",)}
    tables = {v: conditional(proof, f"p{v}", *(2,) * (1 + len(parents[v]))) for v in parents}
    psi = {
        link: named(proof, f"ψ{''.join(link)}", t) for link, t in solution(parents, tables).items()
    }
    joint = summed(directed_factors(parents, tables), "rab")
    proof.claim("the potentials' product, for a ← r → b, has Z = 1", summed(psi.items(), ()), 1)
    proof.step("each conditional, and p(r), occurs in exactly one potential", joint.sum())
    proof.step("the children's conditionals sum to 1", tables["r"].sum())
    proof.step("so does p(r)", 1)
    found = summed(solution(parents, tables).items(), "rab")
    title = "in every state, that product is p(r) p(a | r) p(b | r)"
    proof.exhaust(title, np.ndindex(joint.shape), lambda state: found[state] == joint[state])


def _conditionals(parents: Parents, tables: Tables) -> Potentials:
    return {(parent, child): tables[child] for parent, child in arrows_of(parents)}


@to_undirected.solution
def prior_in_one_link(parents: Parents, tables: Tables) -> Potentials:
    potentials = _conditionals(parents, tables)
    root, child = next((u, v) for u, v in potentials if not parents[u])
    return potentials | {(root, child): tables[root][:, None] * tables[child]}


@to_undirected.slip
def prior_dropped(parents: Parents, tables: Tables) -> Potentials:
    """The root's own table is in none of your potentials."""
    return _conditionals(parents, tables)


@to_undirected.slip
def prior_in_every_link(parents: Parents, tables: Tables) -> Potentials:
    """If the root has several children, your product holds p(root) several times."""
    conditionals = _conditionals(parents, tables).items()
    return {(u, v): t if parents[u] else tables[u][:, None] * t for (u, v), t in conditionals}


@to_directed.derivation
def derive_directed(proof: Proof, solution: Sym) -> None:
    psi = {(u, v): proof.table(f"ψ{u}{v}", 2, 2) for u, v in ("ra", "ab", "ac")}
    m_b, m_c = (named(proof, f"m{leaf}", psi["a", leaf].sum(axis=1)) for leaf in "bc")
    below_a = psi["r", "a"] * m_b * m_c
    m_a = named(proof, "ma", below_a.sum(axis=1))
    parents, tables = solution(psi, "r")

    title = "for r – a with leaves b and c, the sum over a, b and c is Z·p(r)"
    steps = [("the sums over b and c give their messages", below_a.sum(axis=1))]
    steps += [("the sum over a gives its message", m_a)]
    Z = claim_normalised(proof, title, summed(psi.items(), "r"), steps, tables["r"])

    title = "the sum over b and c alone is ma(r)·p(a | r)"
    steps = [("the messages from below a weigh its potential", below_a)]
    claim_in_steps(
        proof, title, summed(psi.items(), "ra"), steps, m_a[:, None] * folded(proof, tables["a"])
    )

    directed = summed(directed_factors(parents, tables), "rabc")
    joint = summed(psi.items(), "rabc") / proof.scope.unfold_all(Z)
    title = "in the conditionals' product each message is once above the line and once below"
    proof.exhaust(title, np.ndindex(joint.shape), lambda state: directed[state] == joint[state])


def _oriented(potentials: Potentials, parent: str, child: str) -> Array:
    is_given_so = (parent, child) in potentials
    return potentials[parent, child] if is_given_so else potentials[child, parent].T


@to_directed.solution
def messages_towards_the_root(potentials: Potentials, root: str) -> DirectedTree:
    neighbours = neighbours_of(potentials)
    arrows = outward(neighbours, root)
    received: dict[str, list[Array]] = {node: [] for node in neighbours}
    tables = {}
    for parent, child in reversed(arrows):
        weighted = prod(received[child], start=_oriented(potentials, parent, child))
        received[parent].append(message := weighted.sum(axis=1))
        tables[child] = weighted / message[:, None]
    tables[root] = normalised(np.prod(received[root], axis=0))
    return DirectedTree(parents_from(neighbours, arrows), tables)


@to_directed.slip
def each_potential_alone(potentials: Potentials, root: str) -> DirectedTree:
    """You normalise each potential by itself. What lies below a node also favours some of its
    states."""
    parents, tables = messages_towards_the_root(potentials, root)
    for parent, child in arrows_of(parents):
        table = _oriented(potentials, parent, child)
        tables[child] = table / table.sum(axis=1, keepdims=True)
    return DirectedTree(parents, tables)


@to_directed.slip
def uniform_root(potentials: Potentials, root: str) -> DirectedTree:
    """Your root is uniform. Where did the numbers go that you divided out of its children?"""
    parents, tables = messages_towards_the_root(potentials, root)
    return DirectedTree(parents, tables | {root: normalised(np.ones(len(tables[root])))})


@directed_trees.derivation
def derive_count(proof: Proof, solution: Sym) -> None:
    def one_for_each_root(edges: list[Link]) -> bool:
        trees = solution(edges)
        return trees == by_trying_every_orientation(edges) and len(trees) == len(edges) + 1

    title = "the root fixes every arrow, so N nodes give N directed trees: all trees up to N = 6"
    proof.exhaust(title, rooted_trees(6), one_for_each_root)


@directed_trees.solution
def away_from_each_root(edges: list[Link]) -> set[frozenset[Link]]:
    neighbours = neighbours_of(edges)
    return {frozenset(outward(neighbours, root)) for root in neighbours}


@directed_trees.slip
def every_orientation(edges: list[Link]) -> set[frozenset[Link]]:
    """You direct each link freely, which can give a node two parents."""
    return set(map(frozenset, product(*([(u, v), (v, u)] for u, v in edges))))


@directed_trees.slip
def towards_each_root(edges: list[Link]) -> set[frozenset[Link]]:
    """Your arrows point towards the root. A pair is (parent, child)."""
    return {frozenset((v, u) for u, v in tree) for tree in away_from_each_root(edges)}
