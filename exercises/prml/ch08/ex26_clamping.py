"""The joint of two distant variables, by clamping.

Sum-product on a tree gives the marginal of every single variable. It does so too when some
variables are clamped to observed states. Use it to find the joint of two variables that share
no factor.

You are given the algorithm as a function. run(evidence) takes a dict from variables' names to
states, counted from 0, which may be empty. It returns a dict from every variable's name to the
normalised vector p(variable | evidence). It raises an error if the evidence has probability 0,
and some states do.
"""

from collections.abc import Callable
from functools import partial
from itertools import permutations
from typing import Annotated, Any

import numpy as np

from checker.model import Array, Dim, Draw, Oracle, data, part
from exercises.prml.ch08.factor_graphs import FactorGraph, random_scopes, with_tables
from exercises.prml.ch08.graphs import one_of
from exercises.prml.ch08.tables import marginal, states_of, summed

Run = Callable[[dict[str, int]], dict[str, Array]]


def clamped(graph: FactorGraph, evidence: dict[str, int]) -> FactorGraph:
    """The graph with one more factor for each observation: the indicator of its state."""
    states = states_of(graph.values())
    indicators = {v: np.eye(states[v], dtype=int)[state] for v, state in evidence.items()}
    return graph | {f"clamp on {v}": ((v,), table) for v, table in indicators.items()}


def _run(graph: FactorGraph, evidence: dict[str, int]) -> dict[str, Array]:
    factors = clamped(graph, evidence).values()
    if not summed(factors, ()):
        raise ValueError("the evidence has probability 0")
    return {variable: marginal(factors, [variable]) for variable in sorted(states_of(factors))}


def distant_pair(draw: Draw) -> dict[str, Any]:
    """In every fourth case, each of the two has an impossible state."""
    pairs: list[tuple[str, str]] = []
    while not pairs:
        graph = with_tables(draw, random_scopes(draw, draw(Dim("factors", min=2, max=4))))
        states = states_of(graph.values())
        together = {pair for scope, _ in graph.values() for pair in permutations(scope, 2)}
        pairs = [pair for pair in permutations(states, 2) if pair not in together]
    a, b = one_of(draw, pairs)
    for variable in (a, b) if draw.number % 4 == 3 else ():
        possible = 1.0 * (draw.rng.permutation(states[variable]) > 0)
        graph[f"veto on {variable}"] = ((variable,), possible)
    calls = 1 + max(states[a], states[b])
    run = Oracle(partial(_run, graph), "sum-product on a hidden tree", calls)
    return {"run": run, "a": a, "b": b, "graph": graph}


@part
def pair_joint(
    run: Annotated[Run, data("function of the evidence").taken_from(distant_pair, "run")],
    a: Annotated[str, data("a variable's name").taken_from(distant_pair, "a")],
    b: Annotated[str, data("another variable's name").taken_from(distant_pair, "b")],
) -> Array:
    """Return the normalised table p(x_a, x_b), indexed [state of a, state of b].

    If the two have K_a and K_b states, you may call run up to 1 + max(K_a, K_b) times.
    """


@pair_joint.verifier
def by_enumeration(graph: FactorGraph, a: str, b: str) -> Array:
    return marginal(graph.values(), [a, b])
