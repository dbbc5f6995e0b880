from collections.abc import Hashable
from itertools import product
from typing import Any

import sympy as sp

from checker.proof import Proof, Sym, normal
from exercises.prml.ch08.ex05_rvm_graph import PlateGraph, rvm_graph


@rvm_graph.derivation
def derive(proof: Proof, solution: Sym) -> None:
    N, M = 2, 3
    symbol: dict[Any, Sym] = {"beta": proof.scalar("β", positive=True)}
    for name, count in (("x", N), ("t", N), ("w", M), ("alpha", M)):
        symbol |= {(name, k): entry for k, entry in enumerate(proof.table(name, count))}
    factors = {("w", i): normal(symbol["w", i], 0, 1 / symbol["alpha", i]) for i in range(M)}
    for n in range(N):
        mean = sum(symbol["w", i] * sp.Function(f"φ_{i}")(symbol["x", n]) for i in range(M))
        factors["t", n] = normal(symbol["t", n], mean, 1 / symbol["beta"])
    for (name, k), factor in factors.items():
        proof.define(f"factor of {name}_{k}", factor)

    edges, kind = solution(N, M)

    def is_in_the_factor(u: Any, v: Any) -> bool:
        return u != v and v in factors and symbol[u] in factors[v].free_symbols

    proof.exhaust(
        "a variable's parents are the other symbols in its factor",
        product(symbol, repeat=2),
        lambda pair: (pair in edges) == is_in_the_factor(*pair),
    )
    proof.exhaust(
        "the parameters are the nodes with no factor of their own",
        symbol,
        lambda node: (kind[node] == "parameter") == (node not in factors),
    )


@rvm_graph.solution
def unrolled(N: int, M: int) -> PlateGraph:
    edges: set[tuple[Hashable, Hashable]] = set()
    kind: dict[Hashable, str] = {"beta": "parameter"}
    for i in range(M):
        kind |= {("alpha", i): "parameter", ("w", i): "latent"}
        edges.add((("alpha", i), ("w", i)))
    for n in range(N):
        kind |= {("x", n): "parameter", ("t", n): "observed"}
        edges |= {(u, ("t", n)) for u in [("x", n), "beta", *(("w", i) for i in range(M))]}
    return PlateGraph(edges, kind)


@rvm_graph.slip
def one_shared_alpha(N: int, M: int) -> PlateGraph:
    """Your weights share one α, as in ordinary Bayesian regression. Look at the prior again."""
    edges, kind = unrolled(N, M)
    separate = {(("alpha", i), ("w", i)) for i in range(M)}
    return PlateGraph(edges - separate | {(("alpha", 0), ("w", i)) for i in range(M)}, kind)


@rvm_graph.slip
def alpha_linked_to_targets(N: int, M: int) -> PlateGraph:
    """α affects the targets only by way of the weights. A link needs a direct appearance."""
    edges, kind = unrolled(N, M)
    return PlateGraph(edges | {(("alpha", i), ("t", n)) for i in range(M) for n in range(N)}, kind)


@rvm_graph.slip
def one_weight_for_each_target(N: int, M: int) -> PlateGraph:
    """You pair w_i with t_i. How many weights enter wᵀφ(x_n)?"""
    edges, kind = unrolled(N, M)
    crossing = {(("w", i), ("t", n)) for i in range(M) for n in range(N) if i != n}
    return PlateGraph(edges - crossing, kind)


@rvm_graph.slip
def inputs_as_random_variables(N: int, M: int) -> PlateGraph:
    """The x_n are known, but does the model give them a distribution?"""
    edges, kind = unrolled(N, M)
    return PlateGraph(edges, kind | {("x", n): "observed" for n in range(N)})
