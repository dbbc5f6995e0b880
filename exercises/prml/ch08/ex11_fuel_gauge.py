"""A fuel gauge read by an unreliable driver.

A car has a battery B, a fuel tank F and a gauge G, and its driver gives a report D of the
gauge. All are binary, with 0 for flat or empty. The joint is p(B) p(F) p(G | B, F) p(D | G).
In the book,

    p(B = 1) = p(F = 1) = 0.9,
    p(G = 1 | B, F) = 0.8, 0.2, 0.2, 0.1 for BF = 11, 10, 01, 00,
    p(D = 1 | G = 1) = p(D = 0 | G = 0) = 0.9.

The driver reports an empty tank. How likely is it to be empty, and how likely if the battery is
also found to be flat? Your function is tried on the book's numbers and on others.
"""

from typing import Annotated, NamedTuple

import numpy as np

from checker.model import Array, distributions, part
from checker.numeric import Estimate, sample_mean
from exercises.prml.ch08.collider import collider_joint

BOOK_CAR = {
    "pB": np.array([0.1, 0.9]),
    "pF": np.array([0.1, 0.9]),
    "pG": np.array([[[0.9, 0.1], [0.8, 0.2]], [[0.8, 0.2], [0.2, 0.8]]]),
    "pD": np.array([[0.9, 0.1], [0.1, 0.9]]),
}
_JOURNEYS = 200_000
Prior = Annotated[Array, distributions(2)]


class EmptyTank(NamedTuple):
    given_D0: float
    given_D0_B0: float


@part
def tank_empty(
    pB: Prior,
    pF: Prior,
    pG: Annotated[Array, distributions(2, 2, 2)],
    pD: Annotated[Array, distributions(2, 2)],
) -> EmptyTank:
    """Return (given_D0, given_D0_B0): p(F = 0 | D = 0) and p(F = 0 | D = 0, B = 0).

    The tables are pB[B], pF[F], pG[B, F, G] = p(G | B, F) and pD[G, D] = p(D | G).
    """


tank_empty.case("the book's car", **BOOK_CAR)


@tank_empty.verifier
def by_enumeration(pB: Array, pF: Array, pG: Array, pD: Array) -> EmptyTank:
    reported = collider_joint(pB, pF, pG, pD)[..., 0]
    flat = reported[0]
    return EmptyTank(reported[:, 0].sum() / reported.sum(), flat[0].sum() / flat.sum())


@tank_empty.verifier(when=lambda pG: np.array_equal(pG, BOOK_CAR["pG"]))
def by_rejection_sampling(
    pB: Array, pF: Array, pG: Array, pD: Array, rng: np.random.Generator
) -> tuple[Estimate, Estimate]:
    def toss(chance: Array) -> Array:
        return (rng.random(_JOURNEYS) < chance).astype(int)

    B, F = toss(pB[1]), toss(pF[1])
    D = toss(pD[toss(pG[B, F, 1]), 1])
    return sample_mean(F[D == 0] == 0), sample_mean(F[(D == 0) & (B == 0)] == 0)
