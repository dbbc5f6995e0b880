"""The Bernoulli likelihood is bounded.

The rows x_n of X hold D zeros and ones each. A Bernoulli mixture of K components gives them the
log likelihood

    ∑_n ln ∑_k π_k ∏_i μ_ki^(x_ni) (1 − μ_ki)^(1 − x_ni) [9.51],

with 0⁰ = 1. Show that it cannot grow without bound, as a Gaussian mixture's can. Then find its
least upper bound over every K and all parameters, and a mixture that attains it.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np

from checker.model import Array, Dim, Draw, Matrix, Tolerance, Vector, choices, part
from checker.numeric import Mismatch, expect, expect_close
from exercises.prml.ch09.bernoulli_mixture import component_probabilities

N = Dim("N", min=3, max=12)
D = Dim("D", min=2, max=5)
_SLACK = 1e-6


def _with_repeats(draw: Draw) -> Any:
    patterns = draw(choices([0, 1], 2 + draw(N) // 2, D))
    return patterns[draw.rng.integers(len(patterns), size=draw(N))]


class Supremum(NamedTuple):
    B: float
    pi: Vector
    mu: Matrix


@part
def loglik_supremum(X: Annotated[Array, choices([0, 1], N, D).drawn_by(_with_repeats)]) -> Supremum:
    """Return (B, pi, mu): the least upper bound, and any mixture whose log likelihood is B.

    pi has shape (K,), for a K of your choice; it is non-negative and sums to 1. mu has shape
    (K, D), with entries from 0 to 1, both included. Logarithms are natural.
    """


loglik_supremum.case("one whose rows all agree", X=[[1, 0, 1]] * 3)
loglik_supremum.case("one with dependent columns", X=[[1, 1], [0, 0], [1, 1]])
loglik_supremum.case("one with no repeated row", X=np.eye(4))


@loglik_supremum.verifier
def nothing_can_improve_it(answer: Supremum, X: Array) -> None:
    B, pi, mu = answer
    expect(mu.shape == (len(pi), X.shape[1]), "mu should have a row of D entries for each weight")
    expect((pi >= 0).all() and abs(pi.sum() - 1) <= 1e-9, "pi should be non-negative and sum to 1")
    expect(((mu >= 0) & (mu <= 1)).all(), "the entries of mu should lie from 0 to 1")
    p = component_probabilities(X, mu) @ pi
    # The log likelihood is concave in p(x), so p is best if no shift of mass to one row helps.
    slopes = (X[:, None] == X).all(axis=2) @ (1 / p) - len(X)
    is_best = p.all() and (slopes <= _SLACK * len(X)).all()
    if not is_best:
        raise Mismatch("some other mixture has a higher likelihood than yours", np.log(p).sum())
    rounding = Tolerance(absolute=_SLACK)
    expect_close("B, as your mixture's log likelihood,", B, np.log(p).sum(), rounding)
