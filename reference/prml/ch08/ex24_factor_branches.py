from itertools import combinations

import numpy as np

from checker.model import Array
from checker.proof import Proof, Sym
from exercises.prml.ch08.ex24_factor_branches import factor_belief, factor_branches
from exercises.prml.ch08.factor_graphs import Scopes, enumerated_message, small_factor_trees
from exercises.prml.ch08.tables import summed
from reference.prml.ch08.sum_product import symbolic_graph, weighted
from reference.prml.ch08.symbolic import claim_normalised, named
from reference.probabilities import normalised


@factor_branches.derivation
def derive_branches(proof: Proof, solution: Sym) -> None:
    def are_separate(graph: Scopes) -> bool:
        branches = solution(graph, "n0")
        factors = sorted(f for branch in branches.values() for f in branch)
        variables = [{v}.union(*(graph[f] for f in branch)) for v, branch in branches.items()]
        shares = any(first & second for first, second in combinations(variables, 2))
        return factors == sorted(graph.keys() - {"n0"}) and not shares

    title = (
        "a variable in two branches would close a cycle, so the branches share none and "
        "partition the other factors: every tree of up to seven nodes, with every factor"
    )
    proof.exhaust(title, (graph for graph in small_factor_trees(7) if "n0" in graph), are_separate)


@factor_branches.solution
def spread_from_each_variable(graph: Scopes, s: str) -> dict[str, set[str]]:
    def beyond(factor: str, variable: str) -> set[str]:
        adjacent = {g for g in graph if g != factor and variable in graph[g]}
        return adjacent.union(*(beyond(g, v) for g in adjacent for v in graph[g] if v != variable))

    return {variable: beyond(s, variable) for variable in graph[s]}


@factor_branches.slip
def adjacent_only(graph: Scopes, s: str) -> dict[str, set[str]]:
    """You stop at the factors next to each variable. A branch goes on to the leaves."""
    return {v: {g for g in graph if g != s and v in graph[g]} for v in graph[s]}


@factor_branches.slip
def crossing_the_factor(graph: Scopes, s: str) -> dict[str, set[str]]:
    """Your search passes through s into the other branches."""
    return {variable: graph.keys() - {s} for variable in graph[s]}


@factor_belief.derivation
def derive_belief(proof: Proof, solution: Sym) -> None:
    graph = symbolic_graph(proof, {"f": ("a", "b"), "g": ("a", "c"), "h": ("b", "d")})
    table = graph["f"][1]
    branch_sums = [enumerated_message(graph, v, "f") for v in "ab"]
    incoming = [named(proof, f"μ[{v}→f]", m) for v, m in zip("ab", branch_sums, strict=True)]
    steps = [
        ("the branches share no variable, so their sums multiply", table * np.outer(*branch_sums)),
        ("each sum is a message", table * np.outer(*incoming)),
    ]
    title = "f(a, b) g(a, c) h(b, d), summed over c and d, is Z·p(a, b)"
    claim_normalised(proof, title, summed(graph.values(), "ab"), steps, solution(table, incoming))


@factor_belief.solution
def one_message_on_each_axis(table: Array, incoming: list[Array]) -> Array:
    return normalised(weighted(table, incoming))


@factor_belief.slip
def all_on_the_last_axis(table: Array, incoming: list[Array]) -> Array:
    """Multiplying an array by a vector uses its last axis. Each message has an axis of its own."""
    return normalised(table * np.prod(incoming, axis=0))


@factor_belief.slip
def one_message_left_out(table: Array, incoming: list[Array]) -> Array:
    """You leave one message out, as when a factor sends. For the marginal, every branch counts."""
    return one_message_on_each_axis(table, [np.ones_like(incoming[0]), *incoming[1:]])
