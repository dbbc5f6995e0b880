"""A marginal from the two messages on one link.

A factor graph that is a tree defines p(x) = (1/Z) ∏_s f_s(x_s), with non-negative tables. Each
link between a factor and a variable carries one vector each way, over the variable's states. It
is the product of all the factors on the sender's side of the link, summed over all their other
variables. An empty product is 1. No message is rescaled here, and entries may be zero.

Show that a variable's marginal follows from the two messages on any one of its links.
"""

from typing import Annotated, Any, NamedTuple

from checker.model import Array, Draw, data, part
from exercises.prml.ch08.factor_graphs import (
    BRANCHING,
    FactorGraph,
    enumerated_message,
    given_message,
    links_of,
    neighbours_in,
    tree_scopes,
    with_tables,
)
from exercises.prml.ch08.graphs import one_of
from exercises.prml.ch08.tables import summed


def link(draw: Draw) -> dict[str, Any]:
    """Every fourth case has a variable with three factors, and every fifth a zero message."""
    scopes = tree_scopes(draw) if draw.number % 4 != 3 else BRANCHING
    links = [(f, x) for f, x in links_of(scopes) if scopes is not BRANCHING or x == "x0"]
    (f, x), graph = one_of(draw, links), with_tables(draw, scopes)
    if draw.number % 5 == 4:
        graph[f][1].swapaxes(0, scopes[f].index(x))[0] = 0
    incoming = {g: given_message(graph, g, x) for g in neighbours_in(scopes)[x]}
    messages = {"incoming": incoming, "m_in": incoming[f], "m_out": given_message(graph, x, f)}
    return messages | {"graph": graph, "f": f, "x": x}


class LinkMarginal(NamedTuple):
    p: Array
    Z: float


@part
def outgoing_message(
    incoming: Annotated[dict[str, Array], data("dict of vectors").taken_from(link, "incoming")],
    f: Annotated[str, data("one of its keys").taken_from(link, "f")],
) -> Array:
    """Return the message that a variable sends to the factor f.

    `incoming` maps each factor next to the variable, f included, to its message to the variable.
    """


@outgoing_message.verifier
def by_summing_the_variables_side(graph: FactorGraph, x: str, f: str) -> Array:
    return enumerated_message(graph, x, f).astype(float)


@part
def marginal_from_link(
    m_in: Annotated[Array, data("vector").taken_from(link, "m_in")],
    m_out: Annotated[Array, data("vector").taken_from(link, "m_out")],
) -> LinkMarginal:
    """Return (p, Z): the variable's normalised marginal, and the constant of the whole graph.

    m_in goes from a factor to the variable, and m_out from the variable to that factor.
    """


@marginal_from_link.verifier
def by_enumeration(graph: FactorGraph, x: str) -> LinkMarginal:
    Z = float(summed(graph.values(), ()))
    return LinkMarginal(summed(graph.values(), [x]) / Z, Z)
