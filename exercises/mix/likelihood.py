"""The likelihood of a mixture, and outliers.

Independent points x_1, …, x_N, the rows of X, come from a mixture of K Gaussians:

    p(x) = ∑_k alpha[k] N(x | means[k], covs[k]),
    N(x | m, S) = (2π)^(−D/2) |S|^(−1/2) exp(−½ (x − m)ᵀ S⁻¹ (x − m)).

The likelihood sums over all K^N ways to assign the points to components. Show that K terms for
each point are enough. It is the maximiser that has no closed form, which is why EM is used.

X has shape (N, D), alpha (K,), means (K, D) and covs (K, D, D). The weights are positive and sum
to 1. A point may lie hundreds of standard deviations from every mean, and there may be hundreds
of points. The results must still be finite and accurate. Logarithms are natural.
"""

from decimal import Decimal
from itertools import product
from math import prod
from typing import Annotated

import numpy as np

from checker.model import Array, Dim, Scale, covariances, distributions, matrices, part, stacked
from exercises.prml.ch09.gaussian_mixture import log_joint

N, K, D = Dim("N", max=5), Dim("K", max=3), Dim("D", max=3)
UNIT = Scale()
Points = Annotated[Array, matrices(N, D, -3, 3, scale=UNIT)]
Weights = Annotated[Array, distributions(K)]
Means = Annotated[Array, matrices(K, D, scale=UNIT)]
Covs = Annotated[Array, stacked(K, covariances(D, scale=UNIT))]


@part
def mixture_data_loglik(X: Points, alpha: Weights, means: Means, covs: Covs) -> float:
    """Return ln p(x_1, …, x_N)."""


@part
def mixture_outlier_scores(X: Points, alpha: Weights, means: Means, covs: Covs) -> Array:
    """Return each point's surprise, −ln p(x_n), with shape (N,). An outlier scores high."""


for each in (mixture_data_loglik, mixture_outlier_scores):
    each.case("a point far in the tails", X=[[0.5, -1], [300, -200], [1, 1]], K=3)
mixture_data_loglik.case("300 points", N=300, K=2, D=3)


def _joint(X: Array, alpha: Array, means: Array, covs: Array) -> list[list[Decimal]]:
    """p(x_n, z_n = k), in decimals, whose exponents go down to a million."""
    return [[Decimal(entry).exp() for entry in row] for row in log_joint(X, alpha, means, covs)]


@mixture_data_loglik.verifier
def by_long_multiplication(X: Points, alpha: Weights, means: Means, covs: Covs) -> float:
    return float(Decimal(prod(map(sum, _joint(X, alpha, means, covs)))).ln())


@mixture_data_loglik.verifier(when=lambda X: len(X) <= N.max)
def by_every_assignment(X: Points, alpha: Weights, means: Means, covs: Covs) -> float:
    return float(Decimal(sum(map(prod, product(*_joint(X, alpha, means, covs))))).ln())


@mixture_outlier_scores.verifier
def by_long_addition(X: Points, alpha: Weights, means: Means, covs: Covs) -> Array:
    return np.array([-float(Decimal(sum(row)).ln()) for row in _joint(X, alpha, means, covs)])
