from collections.abc import Collection
from functools import reduce
from typing import Any

import numpy as np

from checker.model import Array
from checker.proof import Proof, Sym
from exercises.prml.ch08.ex22_subset_marginal import subset_marginal
from exercises.prml.ch08.factor_graphs import FactorGraph, Messages, enumerated_message
from exercises.prml.ch08.tables import Factor, summed
from reference.prml.ch08.sum_product import named_messages, symbolic_graph, weighted
from reference.prml.ch08.symbolic import claim_normalised
from reference.probabilities import normalised

Members = tuple[str, ...]


@subset_marginal.derivation
def derive(proof: Proof, solution: Sym) -> None:
    graph = symbolic_graph(proof, {"f": ("a", "b", "c"), "g": ("a", "d"), "h": ("c", "e")})
    messages, inner = named_messages(proof, graph), graph["f"][1]
    branch_sums = [enumerated_message(graph, v, "f") for v in "abc"]
    entering = [messages["g", "a"], np.ones(2, dtype=int), messages["h", "c"]]
    steps = [
        ("the branches outside f are summed apart", weighted(inner, branch_sums).sum(axis=2)),
        (
            "each gives the message that enters; c is summed last",
            weighted(inner, entering).sum(axis=2),
        ),
    ]
    found = solution({name: graph[name] for name in "fg"}, messages, ("a", "b"))
    title = "f(a, b, c) g(a, d) h(c, e), summed over c, d and e, is Z·p(a, b)"
    claim_normalised(proof, title, summed(graph.values(), "ab"), steps, found)


def _inner(local_factors: FactorGraph, A: Members) -> FactorGraph:
    """The factors that join two or more members."""
    return {name: f for name, f in local_factors.items() if len(set(f[0]) & set(A)) > 1}


def _entering(
    messages: Messages, variables: Collection[str], inner: Collection[str]
) -> list[Factor]:
    return [((v,), m) for (f, v), m in messages.items() if v in variables and f not in inner]


def _covered(inner: FactorGraph, A: Members) -> set[str]:
    return set(A).union(*(scope for scope, _ in inner.values()))


def _marginal_of(factors: list[Factor], A: Members) -> Array:
    variables = sorted({v for scope, _ in factors for v in scope})
    operands: list[Any] = []
    for scope, table in factors:
        operands += [table, [variables.index(v) for v in scope]]
    return normalised(np.einsum(*operands, [variables.index(v) for v in A]))


@subset_marginal.solution
def inner_factors_times_entering(
    local_factors: FactorGraph, messages: Messages, A: Members
) -> Array:
    inner = _inner(local_factors, A)
    return _marginal_of([*inner.values(), *_entering(messages, _covered(inner, A), inner)], A)


@subset_marginal.slip
def members_independent(local_factors: FactorGraph, messages: Messages, A: Members) -> Array:
    """You multiply single marginals, but variables that share a factor are dependent."""
    singles = (inner_factors_times_entering(local_factors, messages, (v,)) for v in A)
    return reduce(np.multiply.outer, singles)


@subset_marginal.slip
def inner_messages_too(local_factors: FactorGraph, messages: Messages, A: Members) -> Array:
    """You use a factor's table and also its messages, so you count it more than once."""
    inner = _inner(local_factors, A)
    return _marginal_of([*inner.values(), *_entering(messages, _covered(inner, A), ())], A)


@subset_marginal.slip
def outside_variables_unweighted(
    local_factors: FactorGraph, messages: Messages, A: Members
) -> Array:
    """You sum over a factor's variable outside A as if nothing lay beyond it."""
    inner = _inner(local_factors, A)
    return _marginal_of([*inner.values(), *_entering(messages, A, inner)], A)
