"""The marginal over a connected set of variables.

A factor graph that is a tree defines p(x) ∝ ∏_s f_s(x_s). A factor is given as (variables,
table): a tuple of names, and a positive array with one axis for each.

Sum-product has been run. `messages` maps (sender, receiver), for both directions of every link
between a factor and a variable, to a vector over that variable's states. It is the product of
all the factors on the sender's side of the link, summed over all their other variables.

Find the marginal of a connected set of variables. Connected means that any member can be
reached from any other by steps between members that share a factor.

Erratum: For a connected set, the book asks only that each member share a factor with some other
member, which is too weak: two distant pairs do.
"""

from typing import Annotated, Any

from checker.model import Array, Draw, data, part
from exercises.prml.ch08.factor_graphs import (
    BRANCHING,
    FactorGraph,
    Messages,
    Scopes,
    directed_links,
    given_message,
    tree_scopes,
    with_tables,
)
from exercises.prml.ch08.graphs import one_of, shuffled
from exercises.prml.ch08.tables import marginal


def _query_of(draw: Draw, scopes: Scopes, members: list[str]) -> dict[str, Any]:
    graph = with_tables(draw, scopes)
    return {
        "local": {name: graph[name] for name in graph if set(members) & set(scopes[name])},
        "messages": {link: given_message(graph, *link) for link in directed_links(scopes)},
        "members": tuple(members),
        "graph": graph,
    }


def query(draw: Draw) -> dict[str, Any]:
    scopes = tree_scopes(draw)
    members = {one_of(draw, one_of(draw, list(scopes.values())))}
    for _ in range(draw.number % 4):
        nearby = {v for scope in scopes.values() if members & set(scope) for v in scope}
        members.add(one_of(draw, sorted(nearby - members or members)))
    return _query_of(draw, scopes, shuffled(draw, sorted(members)))


@part
def subset_marginal(
    local_factors: Annotated[FactorGraph, data("dict of factors").taken_from(query, "local")],
    messages: Annotated[Messages, data("dict of vectors").taken_from(query, "messages")],
    A: Annotated[tuple[str, ...], data("tuple of variables").taken_from(query, "members")],
) -> Array:
    """Return the normalised table p(x_A), with one axis for each variable, in the order of A.

    A is connected, and may have one member. local_factors maps names to factors, but holds only
    those with a variable in A. They may have other variables as well.
    """


subset_marginal.case(
    "two of a factor's three variables", query=lambda draw: _query_of(draw, BRANCHING, ["x0", "x3"])
)
subset_marginal.case(
    "a set that spans two factors",
    query=lambda draw: _query_of(draw, BRANCHING, ["x3", "x1", "x0"]),
)


@subset_marginal.verifier
def by_enumeration(graph: FactorGraph, A: tuple[str, ...]) -> Array:
    return marginal(graph.values(), A)
