from collections.abc import Iterator

import numpy as np

from checker.model import Array
from checker.proof import Proof, Sym
from exercises.prml.ch08.dags import arrows_of, parents_from
from exercises.prml.ch08.ex04_factorised_table import (
    ChainFactors,
    all_two_link_dags,
    chain_factors,
    factorisation_graph,
    misfit,
    two_link_dags,
)
from exercises.prml.ch08.graphs import Link
from exercises.prml.ch08.three_variables import BOOK_TABLE
from reference.prml.ch08.symbolic import conditional, exactly

Graphs = set[frozenset[Link]]


def _multiplied(p_a: Array, p_c_given_a: Array, p_b_given_c: Array) -> Array:
    return np.asarray(p_a[:, None, None] * p_c_given_a[:, None, :] * p_b_given_c.T)


def _symbolic_chain(proof: Proof) -> tuple[Array, Array, Array]:
    return conditional(proof, "u", 2), conditional(proof, "V", 2, 2), conditional(proof, "W", 2, 2)


@chain_factors.derivation
def derive_factors(proof: Proof, solution: Sym) -> None:
    u, V, W = _symbolic_chain(proof)
    p_a, p_c_given_a, p_b_given_c = solution(_multiplied(u, V, W))
    p_ac = u[:, None] * V
    proof.claim("if p = u(a) V(a, c) W(c, b), then p(a) is u", p_a, u)
    proof.step("W sums to 1 over b", p_ac.sum(axis=1))
    proof.step("V sums to 1 over c", u)
    proof.claim("p(c | a) is V", p_c_given_a, V)
    proof.step("W sums to 1 over b", p_ac / p_ac.sum(axis=1, keepdims=True))
    proof.step("the denominator is u, which cancels", V)
    proof.claim("p(b | c) is W", p_b_given_c, W)
    proof.step("the sum over a gives p(c), which cancels", W / W.sum(axis=1, keepdims=True))
    proof.step("W sums to 1 over b", W)

    table = exactly(BOOK_TABLE)
    restored = _multiplied(*solution(table))
    proof.exhaust(
        "p(a=1) = 0.4, p(c=1 | a) = 0.6, 0.4 and p(b=1 | c) = 0.2, 0.6 restore the book's table",
        np.ndindex(2, 2, 2),
        lambda abc: restored[abc] == table[abc],
    )


@chain_factors.solution
def conditionals_along_the_chain(p: Array) -> ChainFactors:
    p_ac, p_cb = p.sum(axis=1), p.sum(axis=0).T
    p_a, p_c = p_ac.sum(axis=1), p_cb.sum(axis=1)
    return ChainFactors(p_a, p_ac / p_a[:, None], p_cb / p_c[:, None])


@chain_factors.slip
def a_given_c(p: Array) -> ChainFactors:
    """Your second table is p(a | c). Divide by the marginal of the variable that is given."""
    p_ac = p.sum(axis=1)
    return conditionals_along_the_chain(p)._replace(p_c_given_a=p_ac / p_ac.sum(axis=0))


@chain_factors.slip
def last_table_transposed(p: Array) -> ChainFactors:
    """Your last table is indexed [b, c], as in p. The given variable comes first."""
    right = conditionals_along_the_chain(p)
    return right._replace(p_b_given_c=right.p_b_given_c.T)


@factorisation_graph.derivation
def derive_graph(proof: Proof, solution: Sym) -> None:
    parents = parents_from("abc", sorted(solution()))
    proof.exhaust(
        "in p(a) p(c | a) p(b | c), a node's parents are what its factor is conditioned on",
        [("a", ()), ("c", ("a",)), ("b", ("c",))],
        lambda factor: parents[factor[0]] == factor[1],
    )


@factorisation_graph.solution
def chain_through_c() -> set[Link]:
    return {("a", "c"), ("c", "b")}


@factorisation_graph.slip
def collider() -> set[Link]:
    """Your graph makes a and b independent, and gives c a factor that depends on both."""
    return {("a", "c"), ("b", "c")}


@factorisation_graph.slip
def arrows_reversed() -> set[Link]:
    """Your graph fits the table, but stands for other factors. Which way does p(c | a) point?"""
    return {("c", "a"), ("b", "c")}


@all_two_link_dags.derivation
def derive_all(proof: Proof, solution: Sym) -> None:
    u, V, W = _symbolic_chain(proof)
    p = _multiplied(u, V, W)[:, :, 0]
    p_c = proof.define("p(c=0)", u @ V[:, 0])
    title = "a → c → b gives p(a, c) p(b, c) = p(a, b, c) p(c), a form that hides the direction"
    proof.claim(title, np.outer(p.sum(axis=1), p.sum(axis=0)), p * p_c)
    proof.step("W sums to 1 over b", np.outer(u * V[:, 0], p.sum(axis=0)))
    proof.step("the sum over a is p(c) W", p * p_c)

    p = np.outer(u, t := conditional(proof, "t", 2))[:, :, None] * conditional(proof, "C", 2, 2, 2)
    proof.claim("a → c ← b gives p(a, b) = p(a) p(b) instead", p.sum(axis=2), np.outer(u, t))
    proof.step("c's conditional sums to 1", np.outer(u, t))

    found = solution(BOOK_TABLE)
    proof.exhaust(
        "so a → c → b, a ← c → b and a ← c ← b fit the book's table, and no other such graph",
        two_link_dags(),
        lambda dag: (frozenset(arrows_of(dag)) in found) == (misfit(exactly(BOOK_TABLE), dag) == 0),
    )


def _with_each_middle(p: Array) -> Iterator[tuple[Array, str, str, str]]:
    """The table as q[x, y, m], where m is the node that has both links."""
    for axis, (x, y, m) in enumerate(map(tuple, ("bca", "acb", "abc"))):
        yield np.moveaxis(p, axis, 2), x, y, m


def _ends_are_independent(q: Array) -> bool:
    apart = q.sum(axis=1)[:, None] * q.sum(axis=0) / q.sum(axis=(0, 1))
    return bool(np.abs(q - apart).max() < 1e-9)


@all_two_link_dags.solution
def by_independence(p: Array) -> Graphs:
    graphs = []
    for q, x, y, m in _with_each_middle(p):
        if _ends_are_independent(q):
            graphs += [{(x, m), (m, y)}, {(m, x), (m, y)}, {(y, m), (m, x)}]
        if _ends_are_independent(q.sum(axis=2, keepdims=True)):
            graphs.append({(x, m), (y, m)})
    return set(map(frozenset, graphs))


@all_two_link_dags.slip
def colliders_left_out(p: Array) -> Graphs:
    """You never return a graph in which both arrows point at one node. Some tables need one."""
    return {graph for graph in by_independence(p) if len({child for _, child in graph}) == 2}


@all_two_link_dags.slip
def directions_ignored(p: Array) -> Graphs:
    """You accept all four ways to direct two links. One of them states another independence."""
    shapes = [set(map(frozenset, graph)) for graph in by_independence(p)]
    candidates = (frozenset(arrows_of(dag)) for dag in two_link_dags())
    return {graph for graph in candidates if set(map(frozenset, graph)) in shapes}
