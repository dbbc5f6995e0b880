from typing import Any

from checker.model import Array
from checker.proof import Proof, Sym
from exercises.prml.ch08.chains import chain_sum
from exercises.prml.ch08.ex17_screening_off import cancelling_factor, posterior_x2
from reference.prml.ch08.symbolic import claim_in_steps, named
from reference.probabilities import normalised


def _chain(proof: Proof) -> list[Array]:
    return [proof.table(f"ψ{k}", 2, 2) for k in range(1, 5)]


@posterior_x2.derivation
def derive_posterior(proof: Proof, solution: Sym) -> None:
    psi1, psi2, psi3, psi4 = psis = _chain(proof)
    local = named(proof, "α", psi1.sum(axis=0)) * psi2[:, 0]
    kappa = proof.define("κ", psi3[0] @ psi4[:, 1])
    steps = [
        ("the sum over x1 gives α, and that over x4 gives κ", normalised(local * kappa)),
        ("κ does not involve x2, so it cancels", normalised(local)),
    ]
    posterior = normalised(chain_sum(psis, (1, 2, 4))[:, 0, 1])
    title = "p(x2 | x3 = 0, x5 = 1) holds no entry of ψ3 or ψ4"
    claim_in_steps(proof, title, posterior, steps, solution(psi1, psi2, 0))


@posterior_x2.solution
def forward_message_times_column(psi1: Array, psi2: Array, x3: int) -> Array:
    return normalised(psi1.sum(axis=0) * psi2[:, x3])


@posterior_x2.slip
def forward_message_omitted(psi1: Array, psi2: Array, x3: int) -> Array:
    """x1 is unobserved, but its potential still favours some states of x2."""
    return normalised(psi2[:, x3])


@posterior_x2.slip
def x3_summed_over(psi1: Array, psi2: Array, x3: int) -> Array:
    """You sum over x3, although it is observed."""
    return normalised(psi1.sum(axis=0) * psi2.sum(axis=1))


@posterior_x2.slip
def not_normalised(psi1: Array, psi2: Array, x3: int) -> Any:
    """Your vector is proportional to the posterior, but does not sum to 1."""
    return psi1.sum(axis=0) * psi2[:, x3]


@cancelling_factor.derivation
def derive_factor(proof: Proof, solution: Sym) -> None:
    _, psi2, psi3, psi4 = psis = _chain(proof)
    factorised = psi2[:, 0] * proof.define("κ", solution(psi3, psi4, 0, 1))
    message = chain_sum(psis[1:], (0, 1, 3))[:, 0, 1]
    proof.claim("at x3 = 0 and x5 = 1, the message into x2 is κ·ψ2", message, factorised)
    proof.step("ψ2 does not involve x4, so it comes out of the sum", factorised)


@cancelling_factor.solution
def sum_over_x4(psi3: Array, psi4: Array, x3: int, x5: int) -> Any:
    return psi3[x3] @ psi4[:, x5]


@cancelling_factor.slip
def x5_summed_over(psi3: Array, psi4: Array, x3: int, x5: int) -> Any:
    """You sum over x5, although it is observed."""
    return psi3[x3] @ psi4.sum(axis=1)


@cancelling_factor.slip
def two_separate_sums(psi3: Array, psi4: Array, x3: int, x5: int) -> Any:
    """You sum each table over x4 by itself. Both hold the same x4."""
    return psi3[x3].sum() * psi4[:, x5].sum()
