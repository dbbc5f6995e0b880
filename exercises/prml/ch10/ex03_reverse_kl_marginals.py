"""The best factor under the reverse KL divergence.

P is the joint distribution of three discrete variables, a positive table with three axes that sums
to 1. Approximate it by a product q = q₀ q₁ q₂ of one distribution for each axis, by minimising

    KL(P‖q) = ∑ P ln(P/q)    [10.16].

Hold two factors fixed, and find the best q_j [10.17] with a Lagrange multiplier λ: make
KL(P‖q) + λ(∑ q_j − 1) stationary in the entries of q_j.

Erratum: The text after [10.16] calls that equation's constant the entropy of p. It has the sign
wrong.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np

from checker.model import Array, Dim, Draw, data, distributions, indices, part
from checker.numeric import gradient, maximiser, on_simplex

AXES = Dim("A"), Dim("B"), Dim("C")


def _factors(draw: Draw) -> list[Array]:
    return [draw(distributions(length)) for length in AXES]


Joint = Annotated[Array, distributions(*AXES, joint=True)]
Factors = Annotated[
    list[Array], data("list of three distributions, of shapes (A,), (B,) and (C,)", _factors)
]
Axis = Annotated[int, indices(3).drawn_by(lambda draw: draw.number % 3).described("0, 1 or 2")]


class Factor(NamedTuple):
    q_j: Array
    lam: float


@part
def best_factor(P: Joint, factors: Factors, j: Axis) -> Factor:
    """Return (q_j, lam): the best distribution for axis j, and the multiplier λ.

    factors holds the current q₀, q₁ and q₂.
    """


@best_factor.verifier
def by_minimising_kl(P: Array, factors: list[Array], j: int) -> Factor:
    def kl(q_j: Array) -> Any:
        q = np.einsum("a,b,c->abc", *factors[:j], q_j, *factors[j + 1 :])
        return np.sum(P * np.log(P / q))

    (best,) = maximiser(lambda q_j: -kl(q_j), on_simplex(factors[j]))
    return Factor(best, -gradient(kl, best, step=best.min() / 100).mean())
