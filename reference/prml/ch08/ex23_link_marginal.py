from math import prod

import numpy as np

from checker.model import Array
from checker.proof import Proof, Sym
from exercises.prml.ch08.ex23_link_marginal import (
    LinkMarginal,
    marginal_from_link,
    outgoing_message,
)
from exercises.prml.ch08.factor_graphs import FactorGraph, enumerated_message
from exercises.prml.ch08.tables import summed
from reference.prml.ch08.sum_product import symbolic_graph
from reference.prml.ch08.symbolic import claim_in_steps, claim_normalised, named
from reference.probabilities import normalised


def _star(proof: Proof) -> tuple[FactorGraph, dict[str, Array]]:
    """Three factors round x, and their messages to it."""
    graph = symbolic_graph(proof, {"f": ("x", "a"), "g": ("x", "b"), "h": ("x", "c")})
    return graph, {f: named(proof, f"μ[{f}→x]", enumerated_message(graph, f, "x")) for f in graph}


@outgoing_message.derivation
def derive_outgoing(proof: Proof, solution: Sym) -> None:
    graph, incoming = _star(proof)
    steps = [("the sums over b and over c separate", incoming["g"] * incoming["h"])]
    title = "in f(x, a) g(x, b) h(x, c), x sends f the product of its other messages [8.69]"
    claim_in_steps(
        proof, title, enumerated_message(graph, "x", "f"), steps, solution(incoming, "f")
    )


@outgoing_message.solution
def product_of_the_others(incoming: dict[str, Array], f: str) -> Array:
    return prod((m for g, m in incoming.items() if g != f), start=np.ones_like(incoming[f]))


@outgoing_message.slip
def own_message_included(incoming: dict[str, Array], f: str) -> Array:
    """You send f its own message back. Is f on the variable's side of the link?"""
    return np.asarray(np.prod(list(incoming.values()), axis=0))


@outgoing_message.slip
def divided_out(incoming: dict[str, Array], f: str) -> Array:
    """Dividing f's message out of the full product fails where that message is zero."""
    return np.asarray(own_message_included(incoming, f) / incoming[f])


@marginal_from_link.derivation
def derive_marginal(proof: Proof, solution: Sym) -> None:
    graph, incoming = _star(proof)
    m_out = named(proof, "μ[x→f]", incoming["g"] * incoming["h"])
    p, found_Z = solution(incoming["f"], m_out)
    steps = [
        ("each factor's branch is summed apart [8.63]", own_message_included(incoming, "f")),
        ("all but f's message make up the one to f [8.69]", incoming["f"] * m_out),
    ]
    title = "f(x, a) g(x, b) h(x, c), summed over a, b and c, is Z·p(x)"
    claim_normalised(proof, title, summed(graph.values(), "x"), steps, p)
    proof.claim("summing over x too gives the constant", summed(graph.values(), ()), found_Z)
    proof.step("add up the entries above", found_Z)


@marginal_from_link.solution
def product_of_the_two(m_in: Array, m_out: Array) -> LinkMarginal:
    return LinkMarginal(normalised(m_in * m_out), (m_in * m_out).sum())


@marginal_from_link.slip
def messages_added(m_in: Array, m_out: Array) -> LinkMarginal:
    """You add the messages. They hold the two halves of a product."""
    return LinkMarginal(normalised(m_in + m_out), (m_in + m_out).sum())


@marginal_from_link.slip
def messages_divided(m_in: Array, m_out: Array) -> LinkMarginal:
    """You divide one message by the other, but no factor is in both."""
    return product_of_the_two(m_in, 1 / m_out)


@marginal_from_link.slip
def totals_multiplied(m_in: Array, m_out: Array) -> LinkMarginal:
    """Your Z sums each message by itself. Both sides share the same state of the variable."""
    return product_of_the_two(m_in, m_out)._replace(Z=m_in.sum() * m_out.sum())
