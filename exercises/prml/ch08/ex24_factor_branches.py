"""The marginal over a factor's variables, step by step.

A factor graph defines p(x) ∝ ∏_s f_s(x_s), where x_s are the discrete variables of the factor
f_s. Linking every factor to its variables gives a tree. Removing f_s leaves one branch for each
of its variables. The message from such a variable to f_s is the product of the factors in its
branch, summed over all of the branch's other variables; it is all ones if there are none.

Find the branches, and then p(x_s) from the messages [8.72].
"""

from typing import Annotated, Any

from checker.model import Array, Draw, data, part
from checker.numeric.pictures import Picture, graph_of
from exercises.prml.ch08.drawings import factor_graph
from exercises.prml.ch08.factor_graphs import (
    BRANCHING,
    FactorGraph,
    FactorTree,
    Scopes,
    given_message,
    neighbours_in,
    tree_scopes,
    with_tables,
)
from exercises.prml.ch08.graphs import one_of, simple_paths
from exercises.prml.ch08.tables import marginal

Factor = Annotated[str, data("a factor's name", lambda draw: one_of(draw, list(draw["graph"])))]


@part(cases=96)
def factor_branches(graph: FactorTree, s: Factor) -> dict[str, set[str]]:
    """Return a dict from each variable of the factor s to the set of factors in its branch.

    `graph` maps each factor's name to the tuple of its variables' names. A set may be empty.
    """


factor_branches.case("a branch of some depth", graph=BRANCHING, s="f2")


@factor_branches.verifier
def by_the_first_step_of_each_path(graph: Scopes, s: str) -> dict[str, set[str]]:
    paths = [path for path in simple_paths(neighbours_in(graph), s) if len(path) > 1]
    return {v: {p[-1] for p in paths if p[1] == v and p[-1] in graph} for v in graph[s]}


@factor_branches.picture
def a_wrong_branch(
    graph: Scopes, s: str, answer: dict[str, set[str]], expected: dict[str, set[str]]
) -> Picture | None:
    variable = next((v for v in expected if answer.get(v) != expected[v]), None)
    if variable not in answer:
        return None
    yours, right = answer[variable], expected[variable]
    return graph_of(
        f"Your branch of {variable}, seen from {s}",
        **factor_graph(graph),
        marked_nodes={
            "second": ("the factor s", [s]),
            "first": ("right", yours & right),
            "missing": ("missing", right - yours),
            "wrong": ("not in the branch", yours - right),
        },
    )


def _inbox_of(draw: Draw, scopes: Scopes, s: str) -> dict[str, Any]:
    graph = with_tables(draw, scopes)
    incoming = [given_message(graph, v, s) for v in scopes[s]]
    return {"table": graph[s][1], "incoming": incoming, "model": graph, "scope": scopes[s]}


def inbox(draw: Draw) -> dict[str, Any]:
    scopes = tree_scopes(draw)
    return _inbox_of(draw, scopes, one_of(draw, list(scopes)))


@part
def factor_belief(
    table: Annotated[Array, data("positive array of 1 to 3 axes").taken_from(inbox, "table")],
    incoming: Annotated[list[Array], data("list of vectors").taken_from(inbox, "incoming")],
) -> Array:
    """Return p(x_s), normalised and indexed like `table`, which holds f_s.

    incoming[k] is the message to f_s from the variable of axis k.
    """


factor_belief.case("a factor of three variables", inbox=lambda d: _inbox_of(d, BRANCHING, "f2"))


@factor_belief.verifier
def by_enumeration(model: FactorGraph, scope: tuple[str, ...]) -> Array:
    return marginal(model.values(), scope)
