"""A conditional of a mixture is a mixture.

Let p(x) = ∑_k π_k p(x | k) [9.81], and split x into two parts, x_a and x_b. Show that

    p(x_b | x_a) = ∑_k λ_k p(x_b | x_a, k),

and find the weights λ_k and the components, first for tables and then for Gaussians. pi and lam
have shape (K,), and the components keep their order.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np

from checker.model import (
    Array,
    Dim,
    Draw,
    covariances,
    distributions,
    indices,
    matrices,
    part,
    stacked,
    vectors,
)
from checker.numeric import log_normal, quadrature
from exercises.prml.ch09.mixtures import K, Weights

VALUES_A, VALUES_B = Dim("A", min=2), Dim("B", min=2)
A, B, D = Dim("A", max=2), Dim("B", max=2), Dim("D")


class ConditionalTables(NamedTuple):
    lam: Array
    comps: Array


@part
def condition_mixture(
    pi: Weights,
    tables: Annotated[Array, stacked(K, distributions(VALUES_A, VALUES_B, joint=True))],
    a: Annotated[int, indices(VALUES_A)],
) -> ConditionalTables:
    """Return (lam, comps) given x_a = a, where comps[k, b] is component k's chance of x_b = b.

    tables[k, a, b] = p(x_a = a, x_b = b | k), which is positive. Values count from 0.
    """


@condition_mixture.verifier
def by_slicing_the_joint(pi: Array, tables: Array, a: int) -> ConditionalTables:
    possible = (pi[:, None, None] * tables)[:, a]
    given_a = possible / possible.sum()
    lam = given_a.sum(axis=1)
    return ConditionalTables(lam, given_a / lam[:, None])


def _means(draw: Draw) -> Any:
    return draw(matrices(K, draw(A) + draw(B), -1.0, 1.0))


def _covariances(draw: Draw) -> Any:
    return draw(stacked(K, covariances(draw(A) + draw(B))))


class ConditionalGaussians(NamedTuple):
    lam: Array
    mu_b: Array
    Sigma_b: Array


@part
def condition_gmm(
    pi: Weights,
    mu: Annotated[Array, matrices(K, D).drawn_by(_means)],
    Sigma: Annotated[Array, stacked(K, covariances(D)).drawn_by(_covariances)],
    x_a: Annotated[Array, vectors(A)],
) -> ConditionalGaussians:
    """Return (lam, mu_b, Sigma_b): the weights, means and covariances of p(x_b | x_a).

    Component k of p(x) is N(x | mu[k], Sigma[k]), in D dimensions. x_a is the first A coordinates
    of x, and x_b the other B = D − A. mu_b has shape (K, B), and Sigma_b (K, B, B).
    """


condition_gmm.case("one with more given than not", A=3, B=2, K=2)


@condition_gmm.verifier
def by_quadrature(pi: Array, mu: Array, Sigma: Array, x_a: Array) -> ConditionalGaussians:
    def along_the_slice(mean: Array, cov: Array) -> Any:
        def log_density(x_b: Array) -> Array:
            return log_normal(np.hstack([np.tile(x_a, (len(x_b), 1)), x_b]), mean, cov)

        return quadrature(log_density, near=mean[len(x_a) :], within=12)

    slices = [*map(along_the_slice, mu, Sigma)]
    masses = pi * [piece.mass for piece in slices]
    means, covs = zip(*((piece.mean, piece.covariance) for piece in slices), strict=True)
    return ConditionalGaussians(masses / masses.sum(), np.array(means), np.array(covs))
