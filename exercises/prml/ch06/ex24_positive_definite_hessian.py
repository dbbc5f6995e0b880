"""Why the posterior of a Gaussian process classifier has one mode.

The Hessian of its log posterior is −(W + C⁻¹) [6.82], where C⁻¹ is positive definite, and W =
diag(w) has its diagonal entries strictly between 0 and 1. Show that W is positive definite, and
that a sum of positive definite matrices is too. The posterior is then log concave.

A symmetric A is positive definite if vᵀAv > 0 for every v ≠ 0. A factor R with linearly independent
columns and RᵀR = A proves it, since vᵀAv = ‖Rv‖². A factor may have any number of rows.

Erratum: The text after [6.82] calls the posterior log convex. It is log concave.
"""

from typing import Annotated

import numpy as np

from checker.model import Array, Dim, Inputs, Matrix, matrices, part, positives, vectors
from checker.numeric import expect, expect_same_gram
from exercises.prml.ch06.generators import full_rank

N = Dim("N", max=3)


def _factors(rows: Dim) -> Inputs:
    return matrices(rows, N).drawn_by(lambda draw: full_rank(draw, draw(rows), draw(N)))


Diagonal = Annotated[Array, vectors(N, 0.02, 0.98)]
FirstFactor = Annotated[Array, _factors(Dim("P", min=3, max=5))]
SecondFactor = Annotated[Array, _factors(Dim("Q", min=3, max=5))]
Eigenvalue = Annotated[float, positives(0.05, 3.0)]


@part
def diag_factor(w: Diagonal) -> Matrix:
    """Return a real matrix R of N columns with RᵀR = diag(w)."""


@diag_factor.verifier
def squares_to_the_diagonal(answer: Array, w: Array) -> None:
    _expect_factor(answer, np.diag(w))


@part
def sum_factor(Ra: FirstFactor, Rb: SecondFactor) -> Matrix:
    """Return a real matrix R of N columns with RᵀR = RaᵀRa + RbᵀRb.

    Ra and Rb each have linearly independent columns, but may differ in their number of rows.
    """


@sum_factor.verifier
def squares_to_the_sum(answer: Array, Ra: Array, Rb: Array) -> None:
    _expect_factor(answer, Ra.T @ Ra + Rb.T @ Rb)


@part
def eigenvalue_floor(w: Diagonal, lam: Eigenvalue) -> float:
    """Return the largest m such that vᵀ(diag(w) + B)v ≥ m‖v‖² for every v, and for every symmetric
    B whose smallest eigenvalue is lam."""


@eigenvalue_floor.verifier
def lowest_over_many_matrices(w: Array, lam: float, rng: np.random.Generator) -> float:
    # Each excess over lam·I is singular, and the first is 0.
    roots = rng.normal(size=(40, len(w), len(w) - 1)) * np.linspace(0, 2, 40)[:, None, None]
    candidates = lam * np.eye(len(w)) + roots @ roots.transpose(0, 2, 1)
    return float(np.linalg.eigvalsh(np.diag(w) + candidates).min())


def _expect_factor(R: Array, matrix: Array) -> None:
    expect(R.shape[1] == len(matrix), "R must be a matrix of N columns")
    expect_same_gram("The product RᵀR", R.T @ R, matrix)
