"""The kernel f(x)f(x′).

A kernel method with the training inputs x_n predicts y(x) = ∑ₙ a_n k(x_n, x). Take
k(x, x′) = f(x)f(x′) for a fixed real function f. Show that the predictor is then always c·f(x)
for some number c, and find that number.

f_train holds the N values f(x_n).
"""

from typing import Annotated

import numpy as np

from checker.model import Array, Dim, part, positives, vectors
from checker.numeric import gram

N = Dim("N", max=5)
Values = Annotated[Array, vectors(N)]
Penalty = Annotated[float, positives(0.5, 8.0)]


@part
def scale_from_dual(a: Values, f_train: Values) -> float:
    """Return c for the given coefficients a."""


@scale_from_dual.verifier
def by_predicting(a: Array, f_train: Array, rng: np.random.Generator) -> float:
    f_new = rng.uniform(0.5, 2.0)
    kernel_values = gram(np.atleast_1d, np.append(f_train, f_new))
    return float(a @ kernel_values[:-1, -1] / f_new)


@part
def ridge_scale(f_train: Values, t: Values, lam: Penalty) -> float:
    """Return c for kernel ridge regression, where a = (K + lam·I)⁻¹t [6.8].

    K is the Gram matrix, K_nm = k(x_n, x_m), and t holds the targets. No matrix need be inverted.
    """


@ridge_scale.verifier
def by_the_dual_system(f_train: Array, t: Array, lam: float, rng: np.random.Generator) -> float:
    a = np.linalg.solve(gram(np.atleast_1d, f_train) + lam * np.eye(len(t)), t)
    return by_predicting(a, f_train, rng)
