"""The Cauchy–Schwarz inequality for kernels.

At two points x1 and x2, a kernel has the symmetric Gram matrix K = [[k11, k12], [k12, k22]], where
kij = k(xi, xj). If the kernel is valid, K is positive semidefinite: vᵀKv ≥ 0 for every v.

Show that this limits k12 in terms of k11 and k22 [6.96]. Find the limit, and show that a matrix
beyond it is no Gram matrix. The diagonal entries are never negative, but either or both may be 0.
"""

from fractions import Fraction
from typing import Annotated, Any

import numpy as np
import scipy

from checker.model import Array, Draw, Scale, Vector, matrices, part, positives, rounded
from checker.numeric import expect
from checker.numeric.pictures import Picture, eigenvalues, series

UNIT = Scale()


def _beyond_the_limit(draw: Draw) -> Any:
    k11, k22 = draw(positives(0.02, 50.0)), draw(positives(0.02, 50.0))
    k12 = draw.rng.choice([-1, 1]) * np.sqrt(k11 * k22) * draw(positives(1.05, 2.0))
    k11 *= draw.number % 4 != 3
    return rounded(np.array([[k11, k12], [k12, k22]]) * draw(UNIT))


Diagonal = Annotated[float, positives(0.02, 50.0, scale=UNIT).described("number, 0 or more")]
Invalid = Annotated[
    Array, matrices(2, 2).drawn_by(_beyond_the_limit).described("symmetric array of shape (2, 2)")
]


@part
def cross_bound(k11: Diagonal, k22: Diagonal) -> float:
    """Return the largest |k12| for which K is positive semidefinite."""


cross_bound.case("a zero on the diagonal", k11=0, k22=3)


@cross_bound.verifier
def where_an_eigenvalue_crosses_zero(k11: float, k22: float) -> float:
    def smallest_eigenvalue(k12: float) -> float:
        return float(np.linalg.eigvalsh([[k11, k12], [k12, k22]])[0])

    reach = k11 + k22
    return float(scipy.optimize.brentq(smallest_eigenvalue, 0, reach, xtol=1e-14 * reach))


@cross_bound.picture
def spectrum_at_the_limit(k11: float, k22: float, answer: float, expected: float) -> Picture | None:
    yours, right = (np.array([[k11, k12], [k12, k22]]) for k12 in (answer, expected))
    return eigenvalues(
        "The eigenvalues of K with k12 at your limit", {"expected": right, "yours": yours}
    )


@part
def violating_vector(K: Invalid) -> Vector:
    """Return any v of shape (2,) with vᵀKv < 0. The given K has |k12| beyond the limit."""


violating_vector.case("a matrix with very unequal diagonal entries", K=[[100, 1.1], [1.1, 0.01]])
violating_vector.case("a matrix with a negative k12", K=[[1, -2], [-2, 1]])
violating_vector.case("a matrix with k22 = 0", K=[[5, 0.5], [0.5, 0]])
violating_vector.case("a matrix with a zero diagonal", K=[[0, -3], [-3, 0]])


@violating_vector.verifier
def form_is_negative(answer: Array, K: Array) -> None:
    expect(answer.shape == (2,) and np.isfinite(answer).all(), "v must be two finite numbers")
    # In exact arithmetic, so that rounding cannot turn a zero negative.
    v = [*map(Fraction, answer.tolist())]
    form = sum(v[i] * Fraction(K.item(i, j)) * v[j] for i, j in np.ndindex(2, 2))
    expect(form < 0, "vᵀKv is not negative")


@violating_vector.picture
def form_among_the_eigenvalues(K: Array, answer: Array) -> Picture | None:
    level = answer @ K @ answer / (answer @ answer)
    yours = series("your vᵀKv / vᵀv", "yours", "curve", [0.8, 2.2], [level, level])
    return eigenvalues(
        "The eigenvalues of K, and where your v falls between them", {"given": K}, [yours]
    )
