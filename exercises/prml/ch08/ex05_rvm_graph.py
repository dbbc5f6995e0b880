"""The graph of the relevance vector machine.

With N data points, M weights and fixed features φ(x) = (φ_0(x), …, φ_{M−1}(x)), the model is

    p(t, w) = ∏_n N(t_n | wᵀφ(x_n), 1/β) · ∏_i N(w_i | 0, 1/α_i)        [7.79, 7.80],

where N(· | mean, variance) is a Gaussian density. It is trained on the pairs (x_n, t_n). Draw
its directed graph, with the plates unrolled.

The nodes are ("x", n) and ("t", n) for n = 0, …, N − 1, ("w", i) and ("alpha", i) for
i = 0, …, M − 1, and the string "beta". A node's kind is "observed" or "latent" if it is a random
variable of the model, and "parameter" if it is a fixed quantity that has no distribution.
"""

from collections.abc import Hashable
from typing import Annotated, Any, NamedTuple

import numpy as np

from checker.model import Dim, part, sizes
from checker.numeric.pictures import Picture
from exercises.prml.ch08.drawings import links_compared


class PlateGraph(NamedTuple):
    edges: set[tuple[Hashable, Hashable]]
    kind: dict[Hashable, str]


@part
def rvm_graph(N: Annotated[int, sizes(Dim("N"))], M: Annotated[int, sizes(Dim("M"))]) -> PlateGraph:
    """Return (edges, kind): the set of pairs (parent, child), and a dict of every node's kind."""


def _log_factors(value: dict[Any, float], N: int, M: int) -> dict[Any, float]:
    def log_density(x: float, mean: float, precision: float) -> float:
        return float(np.log(precision) - precision * (x - mean) ** 2) / 2

    factors = {("w", i): log_density(value["w", i], 0, value["alpha", i]) for i in range(M)}
    for n in range(N):
        mean = sum(value["w", i] * value["x", n] ** (i + 1) for i in range(M))
        factors["t", n] = log_density(value["t", n], mean, value["beta"])
    return factors


@rvm_graph.verifier
def by_perturbation(N: int, M: int, rng: np.random.Generator) -> PlateGraph:
    data_set = [(name, n) for name in "xt" for n in range(N)]
    nodes = [*data_set, *((name, i) for name in ("w", "alpha") for i in range(M)), "beta"]
    value = {node: rng.uniform(1, 2) for node in nodes}
    before, graph = _log_factors(value, N, M), PlateGraph(set(), {})
    for node in nodes:
        after = _log_factors(value | {node: value[node] + 1}, N, M)
        graph.edges.update((node, v) for v in before if v != node and after[v] != before[v])
        if_random = "observed" if node in data_set else "latent"
        graph.kind[node] = if_random if node in before else "parameter"
    return graph


@rvm_graph.picture
def beside_the_right_graph(answer: PlateGraph, expected: PlateGraph) -> Picture | None:
    observed = [node for node, kind in answer.kind.items() if kind == "observed"]
    miscast = {node for node, _ in answer.kind.items() ^ expected.kind.items()}
    graph = {
        "nodes": expected.kind,
        "observed": observed,
        "marked_nodes": {"wrong": ("of the wrong kind", miscast)},
    }
    return links_compared("Your graph", answer.edges, expected.edges, **graph)
