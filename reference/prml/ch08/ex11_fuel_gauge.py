from fractions import Fraction

import numpy as np

from checker.model import Array
from checker.proof import Proof, Sym
from exercises.prml.ch08.collider import collider_joint
from exercises.prml.ch08.ex11_fuel_gauge import BOOK_CAR, EmptyTank, tank_empty
from reference.prml.ch08.collider import binary_tables
from reference.prml.ch08.symbolic import exactly, folded, named
from reference.probabilities import normalised


@tank_empty.derivation
def derive(proof: Proof, solution: Sym) -> None:
    pB, pF, pG, pD = tables = binary_tables(proof, "BFGD")
    reported = collider_joint(*tables)[..., 0].sum(axis=2)
    likelihood = named(proof, "L", pG @ pD[:, 0])
    averaged = named(proof, "K", pB @ likelihood)
    evidence = proof.define("p(D=0)", pF @ averaged)
    evidence_if_flat = proof.define("p(D=0|B=0)", pF @ likelihood[0])
    given_D0, given_D0_B0 = folded(proof, np.array(solution(*tables)))

    proof.claim("p(F = 0, D = 0) = p(D = 0)·given_D0", reported[:, 0].sum(), evidence * given_D0)
    proof.step("the sum over G leaves L = p(D = 0 | B, F)", pF[0] * (pB @ likelihood[:, 0]))
    proof.step("the sum over B leaves K = p(D = 0 | F)", evidence * given_D0)
    goal = pB[0] * evidence_if_flat * given_D0_B0
    proof.claim("p(F = 0, B = 0, D = 0) = p(B = 0, D = 0)·given_D0_B0", reported[0, 0], goal)
    proof.step("the sum over G leaves L, and B is not summed over", goal)

    found = solution(*map(exactly, BOOK_CAR.values()))
    proof.exhaust(
        "the book's numbers give 17/80 and 41/374: the flat battery explains the report away",
        zip(found, (Fraction(17, 80), Fraction(41, 374)), strict=True),
        lambda pair: pair[0] == pair[1],
    )


@tank_empty.solution
def by_bayes(pB: Array, pF: Array, pG: Array, pD: Array) -> EmptyTank:
    likelihood = pG @ pD[:, 0]
    return EmptyTank(normalised(pF * (pB @ likelihood))[0], normalised(pF * likelihood[0])[0])


@tank_empty.slip
def gauge_observed(pB: Array, pF: Array, pG: Array, pD: Array) -> EmptyTank:
    """These are the answers for G = 0 [8.32, 8.33]. You only have the driver's word for it."""
    return by_bayes(pB, pF, pG, np.eye(2))


@tank_empty.slip
def mixed_by_reliability(pB: Array, pF: Array, pG: Array, pD: Array) -> EmptyTank:
    """You weigh the two gauge readings by p(D = 0 | G). That is not p(G | D = 0)."""
    readings = [by_bayes(pB, pF, pG, swap) for swap in (np.eye(2), 1 - np.eye(2))]
    return EmptyTank(*(pD[:, 0] @ np.array(readings)))


@tank_empty.slip
def battery_and_fuel_swapped(pB: Array, pF: Array, pG: Array, pD: Array) -> EmptyTank:
    """You read pG as [F, B, G]. The book's table is symmetric, but others are not."""
    return by_bayes(pB, pF, pG.swapaxes(0, 1), pD)


@tank_empty.slip
def report_transposed(pB: Array, pF: Array, pG: Array, pD: Array) -> EmptyTank:
    """You read pD as [D, G]. The book's table is symmetric, but others are not."""
    return by_bayes(pB, pF, pG, pD.T)
