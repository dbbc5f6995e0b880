import numpy as np

from checker.model import Array
from checker.proof import Proof, Sym
from exercises.prml.ch08.ex19_chain_messages import (
    CarryingLinks,
    chain_messages,
    factor_graph_of,
    links_carrying,
)
from exercises.prml.ch08.factor_graphs import Messages, enumerated_message
from reference.prml.ch08.chains import backward, forward, naming, symbolic_chain
from reference.prml.ch08.sum_product import sum_product
from reference.prml.ch08.symbolic import claim_in_steps


@chain_messages.derivation
def derive_messages(proof: Proof, solution: Sym) -> None:
    psis = symbolic_chain(proof, 4)
    alphas, betas = forward(psis, naming(proof, "α")), backward(psis, naming(proof, "β"))
    graph, found = factor_graph_of(psis), solution(psis)
    for link, product, message, letter in (
        (("f1", "x2"), alphas[1] @ psis[1], alphas[2], "α"),
        (("f1", "x1"), psis[1] @ betas[2], betas[1], "β"),
    ):
        steps = [
            ("f1's other variable passes on the one message that it receives [8.69]", product),
            (f"so [8.66] is the recursion for {letter}", message),
        ]
        title = f"the message from {link[0]} to {link[1]}"
        claim_in_steps(proof, title, enumerated_message(graph, *link), steps, found[link])
    general = sum_product(graph)
    title = "sum-product sends an α or a β along every link of four nodes"
    proof.exhaust(title, general, lambda link: np.array_equal(general[link], found[link]))


def _on_links(rightwards: list[Array], leftwards: list[Array]) -> Messages:
    messages = {}
    for k in range(len(rightwards) - 1):
        left, factor, right = f"x{k}", f"f{k}", f"x{k + 1}"
        messages[left, factor], messages[factor, right] = rightwards[k : k + 2]
        messages[factor, left], messages[right, factor] = leftwards[k : k + 2]
    return messages


@chain_messages.solution
def alphas_right_and_betas_left(psis: list[Array]) -> Messages:
    return _on_links(forward(psis), backward(psis))


@chain_messages.slip
def alphas_and_betas_swapped(psis: list[Array]) -> Messages:
    """Each of your messages sums up the receiver's side. It should sum up the sender's."""
    return _on_links(backward(psis), forward(psis))


@chain_messages.slip
def transposed_as_printed(psis: list[Array]) -> Messages:
    """Your backward pass uses the transposed table, as the book's misprint in [8.57] suggests.
    Which axis does that step sum over?"""
    return _on_links(forward(psis), backward([psi.T for psi in psis]))


@chain_messages.slip
def variables_send_marginals(psis: list[Array]) -> Messages:
    """Your variables send back what they received from the same factor."""
    messages = alphas_right_and_betas_left(psis)
    return {(a, b): m * messages[b, a] if a[0] == "x" else m for (a, b), m in messages.items()}


@links_carrying.derivation
def derive_links(proof: Proof, solution: Sym) -> None:
    psis = symbolic_chain(proof, 4)
    messages, own = sum_product(factor_graph_of(psis)), (forward(psis), backward(psis))
    proof.exhaust(
        "an inner variable has two factors, so it passes α on to the right and β to the left",
        [(n, kind, link) for n in (1, 2) for kind in (0, 1) for link in messages],
        lambda at: (
            (at[2] in solution(at[0], 4)[at[1]])
            == np.array_equal(messages[at[2]], own[at[1]][at[0]])
        ),
    )


@links_carrying.solution
def into_and_out_of_the_node(n: int, N: int) -> CarryingLinks:
    before, node, after = f"f{n - 1}", f"x{n}", f"f{n}"
    return CarryingLinks({(before, node), (node, after)}, {(after, node), (node, before)})


@links_carrying.slip
def directions_swapped(n: int, N: int) -> CarryingLinks:
    """Your α travels towards x0. Which potentials does α_n contain?"""
    return CarryingLinks(*into_and_out_of_the_node(n, N)[::-1])


@links_carrying.slip
def factors_off_by_one(n: int, N: int) -> CarryingLinks:
    """Your factors are numbered one too high. Which two factors touch x_n?"""
    before, node, after = f"f{n}", f"x{n}", f"f{n + 1}"
    return CarryingLinks({(before, node), (node, after)}, {(after, node), (node, before)})


@links_carrying.slip
def incoming_only(n: int, N: int) -> CarryingLinks:
    """Those messages are right, but there are more. What does x_n itself send?"""
    return CarryingLinks({(f"f{n - 1}", f"x{n}")}, {(f"f{n}", f"x{n}")})
