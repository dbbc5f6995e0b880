"""A product of conditionals is normalised.

A directed acyclic graph defines p(x) = ∏_k p(x_k | parents of x_k) [8.5]. Show that this sums
to 1 if every conditional does, by summing over one variable at a time. The order should be such
that each sum merely deletes that variable's own conditional from the product, whatever the
tables hold.

Nodes are strings. `parents` maps every node to the tuple of its parents, which may be empty.
Neither the names nor the order of the dict follow the arrows.
"""

from functools import partial

from checker.model import part
from checker.numeric import expect, expect_close
from checker.numeric.pictures import Picture, graph_of
from exercises.prml.ch08.dags import Dag, arrows_of, generic_conditionals
from exercises.prml.ch08.tables import summed


@part(cases=96)
def elimination_order(parents: Dag) -> list[str]:
    """Return a list of all the nodes, in such an order. The first is summed over first.

    Any order that works is right.
    """


elimination_order.case(
    "a chain with a fork",
    parents={"e": ("a",), "c": (), "b": ("e",), "a": ("c",), "d": ("e",)},
)


@elimination_order.verifier
def each_sum_deletes_a_factor(answer: list[str], parents: Dag) -> None:
    expect(sorted(answer) == sorted(parents), "the order should name every node exactly once")
    factors = generic_conditionals(parents)
    table = summed(factors.values(), answer)
    for position, node in enumerate(answer[:-1]):
        table, remaining = table.sum(axis=0), answer[position + 1 :]
        rest = [factors[other] for other in remaining]
        is_shared = any(node in scope for scope, _ in rest)
        problem = f"when {node} is summed over, another conditional depends on it"
        expect(not is_shared, problem, partial(_too_early, parents, node, remaining))
        expect_close(f"The table after the sum over {node}", table, summed(rest, remaining))


def _too_early(parents: Dag, node: str, remaining: list[str]) -> Picture | None:
    still_there = [(u, v) for u, v in arrows_of(parents) if v in remaining or v == node]
    return graph_of(
        f"What is left of the graph when you sum over {node}",
        [node, *remaining],
        arrows=still_there,
        marked_nodes={"wrong": ("summed over too early", [node])},
    )
