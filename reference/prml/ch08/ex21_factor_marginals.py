from collections.abc import Callable

import numpy as np

from checker.model import Array
from checker.proof import Proof, Sym
from exercises.prml.ch08.ex21_factor_marginals import factor_marginals
from exercises.prml.ch08.factor_graphs import FactorGraph, enumerated_message
from exercises.prml.ch08.tables import summed
from reference.prml.ch08.sum_product import named_messages, sum_product, symbolic_graph, weighted
from reference.prml.ch08.symbolic import claim_normalised
from reference.probabilities import normalised


@factor_marginals.derivation
def derive(proof: Proof, solution: Sym) -> None:
    graph = symbolic_graph(proof, {"f": ("a", "b"), "g": ("b", "c", "d"), "h": ("c",)})
    messages, found = named_messages(proof, graph), solution(graph)
    for name in "fg":
        scope, table = graph[name]
        branch_sums = [enumerated_message(graph, v, name) for v in scope]
        steps = [
            (
                f"without {name}, the tree falls into branches, summed apart",
                weighted(table, branch_sums),
            ),
            (
                "each branch's sum is its message",
                weighted(table, [messages[v, name] for v in scope]),
            ),
        ]
        title = (
            f"f(a, b) g(b, c, d) h(c), summed down to {', '.join(scope)}, is Z{name} times [8.72]"
        )
        start = summed(graph.values(), scope)
        claim_normalised(proof, title, start, steps, found[name], total=f"Z{name}")


def _beliefs(graph: FactorGraph, along: Callable[[str, str], Array]) -> dict[str, Array]:
    """Each table times the vector `along(variable, factor)` on each axis."""
    return {
        f: normalised(weighted(t, [along(v, f) for v in scope])) for f, (scope, t) in graph.items()
    }


@factor_marginals.solution
def table_times_incoming(graph: FactorGraph) -> dict[str, Array]:
    messages = sum_product(graph)
    return _beliefs(graph, lambda variable, factor: messages[variable, factor])


@factor_marginals.slip
def factor_left_out(graph: FactorGraph) -> dict[str, Array]:
    """The incoming messages cover every factor but one."""
    messages = sum_product(graph)
    flat = {name: (scope, np.ones_like(table)) for name, (scope, table) in graph.items()}
    return _beliefs(flat, lambda variable, factor: messages[variable, factor])


@factor_marginals.slip
def outgoing_messages(graph: FactorGraph) -> dict[str, Array]:
    """You use the messages that the factor sends. Which ones sum up the rest of the tree?"""
    messages = sum_product(graph)
    return _beliefs(graph, lambda variable, factor: messages[factor, variable])


@factor_marginals.slip
def marginals_for_messages(graph: FactorGraph) -> dict[str, Array]:
    """A variable's marginal already contains this factor, so you count it more than once."""
    messages = sum_product(graph)
    return _beliefs(graph, lambda v, factor: messages[v, factor] * messages[factor, v])
