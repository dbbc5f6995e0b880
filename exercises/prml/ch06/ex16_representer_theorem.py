"""The representer theorem.

N training points have the feature vectors φ_n, each of length M. A weight vector w has the cost

    J(w) = f(wᵀφ_1, …, wᵀφ_N) + g(wᵀw)    [6.97]

where f is any function and g is strictly increasing. Show that a minimiser of J is a linear
combination of the φ_n. To do so, split any w as

    w = ∑ₙ alpha_n φ_n + w_perp    [6.98]

with w_perp orthogonal to every φ_n. Dropping w_perp then leaves f as it is and, unless w_perp is 0,
lowers g.

Erratum: The book's statement leaves out the condition that w_perp is orthogonal to the φ_n.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np

from checker.model import Array, Dim, Draw, Scale, Tolerance, Vector, matrices, part, vectors
from checker.numeric import expect, expect_close
from exercises.prml.ch06.generators import full_rank

N, M = Dim("N"), Dim("M", max=5)


def _features(draw: Draw) -> Any:
    """In every third case the last point repeats the first."""
    distinct = max(draw(N) - (draw.number % 3 == 1), 1)
    return full_rank(draw, distinct, draw(M))[np.arange(draw(N)) % distinct]


Weights = Annotated[Array, vectors(M, scale=Scale())]
Features = Annotated[Array, matrices(N, M).drawn_by(_features)]


class Split(NamedTuple):
    alpha: Vector
    w_perp: Vector


@part
def decompose(w: Weights, Phi: Features) -> Split:
    """Return (alpha, w_perp), of shapes (N,) and (M,). Row n of Phi is φ_n.

    The rows may be linearly dependent, and N may exceed M. Any alpha that fits is then right.
    """


decompose.case("a repeated point", w=[1, -2, 3], Phi=[[1, 1, 0], [1, 1, 0]])
decompose.case("a w that is orthogonal already", w=[1, -1, 0], Phi=[[1, 1, 0], [0, 0, 2]])


@decompose.verifier
def adds_up_and_is_orthogonal(answer: Split, w: Array, Phi: Array) -> None:
    alpha, w_perp = answer
    expect((len(alpha), len(w_perp)) == Phi.shape, "alpha needs N entries, and w_perp needs M")
    # Products that should vanish have no scale of their own, so they take that of w.
    tolerance = Tolerance(absolute=1e-8 * float(np.linalg.norm(w)))
    expect_close("The sum of the two pieces", alpha @ Phi + w_perp, w, tolerance)
    expect_close("The product of Phi and w_perp", Phi @ w_perp, np.zeros(len(Phi)), tolerance)
