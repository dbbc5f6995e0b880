"""An observed node screens off the rest of a chain.

Five discrete nodes have, with positive tables and states counted from 0,

    p(x1, …, x5) ∝ psi1[x1, x2] · psi2[x2, x3] · psi3[x3, x4] · psi4[x4, x5].

x3 and x5 are observed. Show that x2 is independent of x5 given x3: the backward message into x2
depends on x5 only through a factor that cancels.

Erratum: The book asks for d-separation here, but the graph is undirected, so plain separation is
the criterion that applies.
"""

from typing import Annotated, Any

from checker.model import Array, Draw, data, part
from checker.numeric import expect_close
from exercises.prml.ch08.chains import chain_sum, random_chain


def observed_chain(draw: Draw) -> dict[str, Any]:
    psis = random_chain(draw, 5)
    x3, x5 = (int(draw.rng.integers(psis[k].shape[1])) for k in (1, 3))
    return {f"psi{k}": psi for k, psi in enumerate(psis, 1)} | {"psis": psis, "x3": x3, "x5": x5}


_TABLE, _STATE = data("positive matrix"), data("the observed state")
Third = Annotated[int, _STATE.taken_from(observed_chain, "x3")]


@part
def posterior_x2(
    psi1: Annotated[Array, _TABLE.taken_from(observed_chain, "psi1")],
    psi2: Annotated[Array, _TABLE.taken_from(observed_chain, "psi2")],
    x3: Third,
) -> Array:
    """Return the vector p(x2 | x3, x5). You are given neither x5 nor the later tables."""


@posterior_x2.verifier
def by_enumeration_for_every_x5(psis: list[Array], x3: int) -> Array:
    joint = chain_sum(psis, (1, 2, 4))[:, x3]
    first, *others = (joint / joint.sum(axis=0)).T
    for posterior in others:
        expect_close("The posterior at another x5", posterior, first)
    found: Array = first
    return found


@part
def cancelling_factor(
    psi3: Annotated[Array, _TABLE.taken_from(observed_chain, "psi3")],
    psi4: Annotated[Array, _TABLE.taken_from(observed_chain, "psi4")],
    x3: Third,
    x5: Annotated[int, _STATE.taken_from(observed_chain, "x5")],
) -> float:
    """Return the number κ for which the backward message into x2 is κ · psi2[x2, x3].

    That message is the product of psi2, psi3 and psi4 at the observed states, summed over
    the unobserved nodes after x2, and not rescaled.
    """


@cancelling_factor.verifier
def message_over_potential(psis: list[Array], x3: int, x5: int) -> float:
    return float(chain_sum(psis[1:], (0, 1, 3))[0, x3, x5] / psis[1][0, x3])
