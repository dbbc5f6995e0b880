"""Factorisation biases the choice of the number of components.

The variational bound falls short of the log evidence by KL(q‖p) = ∫ q ln(q/p), in natural
logarithms, where p is the posterior. A factorised q ignores the dependence between parameters.
A mixture with more components has more of it, so its bound tends to be looser, and comparing
bounds tends to favour too few components.

Measure the effect for a Gaussian posterior p(z) = N(z | μ, Λ⁻¹) over D variables. Its gap is the
smallest KL(q‖p) among fully factorised distributions q(z) = ∏_i q_i(z_i). You may use that the
best q_i are Gaussian.
"""

from fractions import Fraction
from functools import partial
from math import log
from typing import Annotated

import numpy as np

from checker.model import Array, Dim, Matrix, Scale, Tolerance, covariances, part, positives, sizes
from checker.numeric import Mismatch, expect, minimise, under_gaussian
from checker.numeric.comparison import is_close
from checker.numeric.pictures import eigenvalues

D, DIM = Dim("D", max=4), Dim("dim", max=5, min=2)

# With independent variables the gap is 0, as a difference of logarithms.
Gap = Annotated[float, Tolerance(absolute=1e-11)]


@part
def meanfield_gap(Lam: Annotated[Array, covariances(D, scale=Scale())]) -> Gap:
    """Return the gap for the precision matrix Λ = Lam."""


meanfield_gap.case("one with a correlation of 0.9", Lam=[[1, -0.9], [-0.9, 1]])
meanfield_gap.case("one with independent variables", Lam=[[2, 0, 0], [0, 0.3, 0], [0, 0, 5]])


@meanfield_gap.verifier
def by_optimiser(Lam: Array) -> float:
    size, root = len(Lam), np.linalg.cholesky(Lam)
    grid = under_gaussian(np.zeros(size), np.eye(size), order=2)

    def divergence(free: Array) -> float:
        mean, spread = free[:size] / root[0, 0], np.exp(free[size:]) / root[0, 0]
        log_q = -np.square(grid.points).sum(axis=1) / 2 - np.log(spread).sum()
        whitened = (mean + spread * grid.points) @ root
        log_p = -np.square(whitened).sum(axis=1) / 2 + np.log(np.diag(root)).sum()
        return float(grid.shares @ (log_q - log_p))

    return divergence(minimise(divergence, np.full(2 * size, 0.1)))


@part
def misleading_posterior(
    dim: Annotated[int, sizes(DIM)], margin: Annotated[float, positives(0.1, 8.0)]
) -> Matrix:
    """Return a symmetric positive definite Λ, of shape (dim, dim), whose gap exceeds margin.

    A model with that posterior can lead a rival by margin in log evidence, and still lose on the
    bound. dim is at least 2, and margin is at most 8.
    """


misleading_posterior.case("the largest margin in two dimensions", dim=2, margin=8)


@misleading_posterior.verifier
def by_exact_elimination(dim: int, margin: float, answer: Array) -> None:
    expect(answer.shape == (dim, dim), f"the result should have shape ({dim}, {dim})")
    expect(np.isfinite(answer).all(), "the result has an infinite entry")
    expect(is_close(answer, answer.T), "the result is not symmetric")
    # A witness is nearly singular, so rounding must decide neither its rank nor its gap.
    exact = np.array([[*map(Fraction, row)] for row in answer])
    rest = symmetric = (exact + exact.T) / 2
    gap = 0.0
    for own in np.diag(symmetric):
        if (pivot := rest[0, 0]) <= 0:
            spectrum = partial(eigenvalues, "The eigenvalues of your Λ", {"yours": answer})
            raise Mismatch("the result is not positive definite", answer, None, spectrum)
        gap += log(own / pivot) / 2
        rest = rest[1:, 1:] - np.outer(rest[0, 1:], rest[0, 1:]) / pivot
    if not gap > margin:
        raise Mismatch("the gap does not exceed the margin", gap)
