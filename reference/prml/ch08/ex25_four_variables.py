import numpy as np

from checker.model import Array
from checker.proof import Proof, Sym
from exercises.prml.ch08.ex25_four_variables import (
    ExampleMarginals,
    example_graph,
    example_marginals,
    example_messages,
)
from exercises.prml.ch08.factor_graphs import Messages, enumerated_message
from exercises.prml.ch08.tables import summed
from reference.prml.ch08.symbolic import claim_in_steps, claim_normalised, named
from reference.probabilities import normalised


def _into_x2(fa: Array, fb: Array, fc: Array) -> list[Array]:
    return [fa.sum(axis=0), fb.sum(axis=1), fc.sum(axis=1)]


def _symbols(proof: Proof) -> tuple[list[Array], list[Array]]:
    tables = [proof.table(name, 2, 2) for name in ("fa", "fb", "fc")]
    return tables, [named(proof, *pair) for pair in zip("ABC", _into_x2(*tables), strict=True)]


@example_messages.derivation
def derive_messages(proof: Proof, solution: Sym) -> None:
    (fa, fb, fc), (A, B, C) = _symbols(proof)
    graph, found = example_graph(fa, fb, fc), solution(fa, fb, fc)
    for link, message in {
        ("x2", "fa"): B * C,
        ("x2", "fb"): A * C,
        ("x2", "fc"): A * B,
        ("fa", "x1"): fa @ (B * C),
        ("fb", "x3"): (A * C) @ fb,
        ("fc", "x4"): (A * B) @ fc,
    }.items():
        steps = [("the leaves send 1, so the sums over them are A, B or C", message)]
        title = f"the message from {link[0]} to {link[1]}"
        claim_in_steps(proof, title, enumerated_message(graph, *link), steps, found[link])


def _messages(fa: Array, fb: Array, fc: Array, to_factors: list[Array]) -> Messages:
    messages = {}
    arms = zip(("fa", "fb", "fc"), ("x1", "x3", "x4"), (fa.T, fb, fc), to_factors, strict=True)
    for factor, leaf, table, from_x2 in arms:
        messages[leaf, factor], messages[factor, "x2"] = np.ones(table.shape[1]), table.sum(axis=1)
        messages["x2", factor], messages[factor, leaf] = from_x2, from_x2 @ table
    return messages


@example_messages.solution
def in_to_x2_and_out(fa: Array, fb: Array, fc: Array) -> Messages:
    A, B, C = _into_x2(fa, fb, fc)
    return _messages(fa, fb, fc, [B * C, A * C, A * B])


@example_messages.slip
def third_branch_forgotten(fa: Array, fb: Array, fc: Array) -> Messages:
    """Between fa and fb, your x2 passes messages on unchanged. It has a third neighbour."""
    A, B, _ = _into_x2(fa, fb, fc)
    return _messages(fa, fb, fc, [B, A, A * B])


@example_messages.slip
def own_message_returned(fa: Array, fb: Array, fc: Array) -> Messages:
    """Your x2 sends each factor its own message back."""
    A, B, C = _into_x2(fa, fb, fc)
    return _messages(fa, fb, fc, [A * B * C] * 3)


@example_messages.slip
def fa_summed_over_x2(fa: Array, fb: Array, fc: Array) -> Messages:
    """You treat fa like the other two tables, but x2 is its second axis."""
    return in_to_x2_and_out(fa.T, fb, fc)


@example_marginals.derivation
def derive_marginals(proof: Proof, solution: Sym) -> None:
    (fa, fb, fc), (A, B, C) = _symbols(proof)
    factors, found = example_graph(fa, fb, fc).values(), solution(fa, fb, fc)
    routes = (
        ("1", "sum over x3 and x4 first: this is the message from fa", fa @ (B * C)),
        ("3", "sum over x1 and x4 first: this is the message from fb", (A * C) @ fb),
        ("12", "sum over x3 and x4: this is fa times its incoming messages [8.72]", fa * B * C),
    )
    for (digits, reason, belief), answer in zip(routes, found, strict=True):
        keep = [f"x{digit}" for digit in digits]
        title = f"the direct sum is Z{digits}·p({', '.join(keep)})"
        steps = [(reason, belief)]
        claim_normalised(proof, title, summed(factors, keep), steps, answer, total=f"Z{digits}")


@example_marginals.solution
def from_the_messages(fa: Array, fb: Array, fc: Array) -> ExampleMarginals:
    A, B, C = _into_x2(fa, fb, fc)
    return ExampleMarginals(*map(normalised, (fa @ (B * C), (A * C) @ fb, fa * B * C)))


@example_marginals.slip
def fc_forgotten(fa: Array, fb: Array, fc: Array) -> ExampleMarginals:
    """You ignore fc. Its rows need not have equal sums, so it still favours some states of x2."""
    return from_the_messages(fa, fb, np.ones_like(fc))


@example_marginals.slip
def marginal_of_x2_as_message(fa: Array, fb: Array, fc: Array) -> ExampleMarginals:
    """You weigh a table by the marginal of x2, which already contains that table."""
    A, B, C = _into_x2(fa, fb, fc)
    return ExampleMarginals(*map(normalised, (fa @ (A * B * C), (A * B * C) @ fb, fa * A * B * C)))
