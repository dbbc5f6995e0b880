import numpy as np

from checker.model import Array
from checker.proof import Proof, Sym
from exercises.prml.ch08.chains import chain_sum, left_sum, right_sum
from exercises.prml.ch08.ex15_pair_marginal import pair_marginal
from reference.prml.ch08.chains import backward, forward, naming, symbolic_chain
from reference.prml.ch08.symbolic import claim_normalised
from reference.probabilities import normalised


@pair_marginal.derivation
def derive(proof: Proof, solution: Sym) -> None:
    psis = symbolic_chain(proof, 5)
    alpha = forward(psis[:2], naming(proof, "α"))[2]
    beta = backward(psis[3:], lambda n, message: naming(proof, "β")(n + 3, message))[0]
    apart = np.outer(left_sum(psis, 2), right_sum(psis, 3))
    steps = [
        ("ψ2 comes out, and the sums on its left and on its right separate", psis[2] * apart),
        ("summed from the ends inwards, they are the messages", psis[2] * np.outer(alpha, beta)),
    ]
    title = "of five nodes, summing over x0, x1 and x4 leaves Z·p(x2, x3)"
    claim_normalised(proof, title, chain_sum(psis, (2, 3)), steps, solution(psis, 3))


@pair_marginal.solution
def messages_round_the_potential(psis: list[Array], n: int) -> Array:
    return normalised(psis[n - 1] * np.outer(forward(psis)[n - 1], backward(psis)[n]))


def _product_of_marginals(psis: list[Array], n: int) -> Array:
    pair = messages_round_the_potential(psis, n)
    return np.outer(pair.sum(axis=1), pair.sum(axis=0))


@pair_marginal.slip
def neighbours_independent(psis: list[Array], n: int) -> Array:
    """You multiply the two single marginals, but neighbours are dependent."""
    return _product_of_marginals(psis, n)


@pair_marginal.slip
def marginals_for_messages(psis: list[Array], n: int) -> Array:
    """Each single marginal already contains the potential between the two, so you count it
    three times."""
    return normalised(psis[n - 1] * _product_of_marginals(psis, n))


@pair_marginal.slip
def potential_left_out(psis: list[Array], n: int) -> Array:
    """One potential is in neither of your two messages."""
    return normalised(np.outer(forward(psis)[n - 1], backward(psis)[n]))


@pair_marginal.slip
def potential_transposed(psis: list[Array], n: int) -> Array:
    """Your potential is transposed. Its rows belong to the earlier node."""
    return normalised(psis[n - 1].T * np.outer(forward(psis)[n - 1], backward(psis)[n]))
