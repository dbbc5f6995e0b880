import numpy as np

from checker.model import Array
from checker.proof import Proof, Sym
from exercises.prml.ch08.ex26_clamping import Run, clamped, pair_joint
from exercises.prml.ch08.tables import summed
from reference.prml.ch08.sum_product import sum_product, symbolic_graph
from reference.prml.ch08.symbolic import named
from reference.probabilities import normalised


@pair_joint.derivation
def derive(proof: Proof, solution: Sym) -> None:
    graph = symbolic_graph(proof, {"f": ("a", "m"), "g": ("m", "b")})
    joint = named(proof, "J", summed(graph.values(), "ab"))
    rows = named(proof, "S", joint.sum(axis=1))
    Z = proof.define("Z", rows.sum())

    def run(evidence: dict[str, int]) -> dict[str, Array]:
        messages = sum_product(clamped(graph, evidence))
        given = "".join(f"|{v}={state}" for v, state in evidence.items())
        beliefs = {v: messages[f, v] * messages[v, f] for v, f in ("af", "bg")}
        return {v: named(proof, f"p({v}{given})", normalised(beliefs[v])) for v in "ab"}

    p_a, found = run({})["a"], solution(run, "a", "b")
    proof.claim("for f(a, m) g(m, b), whose sum over m is J, the result is J/Z", found, joint / Z)
    proof.step("clamping a keeps one row of J, normalised", (p_a / rows)[:, None] * joint)
    proof.step("the free run gives p(a) = S/Z, so the row's sum cancels", joint / Z)


@pair_joint.solution
def product_rule(run: Run, a: str, b: str) -> Array:
    free = run({})
    # An impossible state cannot be clamped, and any row will do for it.
    rows = [run({a: state})[b] if weight != 0 else free[b] for state, weight in enumerate(free[a])]
    return np.asarray(free[a][:, None] * np.array(rows))


@pair_joint.slip
def independence_assumed(run: Run, a: str, b: str) -> Array:
    """You multiply the marginals. Variables that share no factor are still linked by a path."""
    free = run({})
    return np.outer(free[a], free[b])


@pair_joint.slip
def rows_unweighted(run: Run, a: str, b: str) -> Array:
    """Each clamped run is normalised by itself, so your rows have lost their weights."""
    free = run({})
    rows = [run({a: v})[b] if weight != 0 else 0 * free[b] for v, weight in enumerate(free[a])]
    return normalised(np.array(rows))


@pair_joint.slip
def transposed(run: Run, a: str, b: str) -> Array:
    """Your table is transposed: its rows should belong to a."""
    return product_rule(run, a, b).T


@pair_joint.slip
def impossible_state_clamped(run: Run, a: str, b: str) -> Array:
    """You clamp a state of probability 0. What must its part of the table hold?"""
    return np.array([weight * run({a: state})[b] for state, weight in enumerate(run({})[a])])
