from checker.model import Array
from checker.proof import Proof, Sym
from exercises.prml.ch08.chains import chain_sum, left_sum
from exercises.prml.ch08.ex16_last_node_observed import Conditioned, condition_on_last
from reference.prml.ch08.chains import backward, forward, naming, symbolic_chain
from reference.prml.ch08.symbolic import claim_normalised
from reference.probabilities import normalised


@condition_on_last.derivation
def derive(proof: Proof, solution: Sym) -> None:
    psis = symbolic_chain(proof, 4)
    alphas = forward(psis[:2], naming(proof, "α"))
    name = naming(proof, "β")
    beta1 = name(1, psis[1] @ psis[2][:, 1])
    betas = [name(0, psis[0] @ beta1), beta1, psis[2][:, 1]]
    posteriors = solution(psis, 1)[2]
    for n in range(3):
        apart = left_sum(psis, n) * chain_sum(psis[n:], (0, 3 - n))[:, 1]
        steps = [("x3 is fixed, not summed; the sums before and after the node separate", apart)]
        steps += [("α is unchanged, and β starts from column 1 of ψ2", alphas[n] * betas[n])]
        joint = chain_sum(psis, (n, 3))[:, 1]
        title = f"of four nodes, the joint at x3 = 1 sums to Z{n}·p(x{n} | x3 = 1)"
        # The first node has nothing before it to separate.
        claim_normalised(proof, title, joint, steps[n == 0 :], posteriors[n], total=f"Z{n}")


def _combined(alphas: list[Array], betas: list[Array]) -> Conditioned:
    posteriors = [normalised(alpha * beta) for alpha, beta in zip(alphas, betas, strict=True)]
    return Conditioned(alphas, betas, posteriors)


@condition_on_last.solution
def last_potential_sliced(psis: list[Array], v: int) -> Conditioned:
    return _combined(forward(psis)[:-1], backward([*psis[:-1], psis[-1][:, [v]]])[:-1])


@condition_on_last.slip
def earlier_messages_reused(psis: list[Array], v: int) -> Conditioned:
    """You change only the last backward message. Each of the others is computed from it."""
    return _combined(forward(psis)[:-1], [*backward(psis)[:-2], psis[-1][:, v]])


@condition_on_last.slip
def old_normaliser(psis: list[Array], v: int) -> Conditioned:
    """You divide by the old Z, which gives the joint probability with the observation."""
    alphas, betas, _ = last_potential_sliced(psis, v)
    Z = forward(psis)[-1].sum()
    return Conditioned(alphas, betas, [a * b / Z for a, b in zip(alphas, betas, strict=True)])


@condition_on_last.slip
def row_for_column(psis: list[Array], v: int) -> Conditioned:
    """You take row v of the last potential. Which of its axes belongs to the last node?"""
    return last_potential_sliced([*psis[:-1], psis[-1].T], v)
