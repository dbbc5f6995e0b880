"""Forward and backward messages on a chain [8.55, 8.57]."""

from collections.abc import Callable

import numpy as np

from checker.model import Array
from checker.proof import Proof
from reference.prml.ch08.symbolic import named

# Is shown each message with the number of its node, and returns what is passed on.
Relay = Callable[[int, Array], Array]


def forward(psis: list[Array], relay: Relay = lambda _, message: message) -> list[Array]:
    alphas = [np.ones(len(psis[0]), dtype=psis[0].dtype)]
    for n, psi in enumerate(psis, start=1):
        alphas.append(relay(n, alphas[-1] @ psi))
    return alphas


def backward(psis: list[Array], relay: Relay = lambda _, message: message) -> list[Array]:
    betas = [np.ones(psis[-1].shape[1], dtype=psis[-1].dtype)]
    for n in reversed(range(len(psis))):
        betas.append(relay(n, psis[n] @ betas[-1]))
    return betas[::-1]


def symbolic_chain(proof: Proof, nodes: int) -> list[Array]:
    return [proof.table(f"ψ{n}", 2, 2) for n in range(nodes - 1)]


def naming(proof: Proof, letter: str) -> Relay:
    return lambda n, message: named(proof, f"{letter}{n}", message)
