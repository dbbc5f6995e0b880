"""The mean and covariance of any mixture.

In the mixture p(x) = ∑_k π_k p(x | k), component k has the mean μ_k and the covariance Σ_k. It
may be discrete or continuous, and need not be Gaussian. Find the mean [9.49] and the covariance
[9.50] of the mixture.
"""

from typing import Annotated, NamedTuple

import numpy as np

from checker.model import Array, Scale, covariances, matrices, part, stacked
from checker.numeric import under_gaussian
from exercises.prml.ch09.mixtures import D, K, Weights

UNIT = Scale()


class MixtureMoments(NamedTuple):
    mean: Array
    cov: Array


@part
def mixture_moments(
    pi: Weights,
    mu: Annotated[Array, matrices(K, D, scale=UNIT)],
    Sigma: Annotated[Array, stacked(K, covariances(D, scale=UNIT))],
) -> MixtureMoments:
    """Return (mean, cov), of shapes (D,) and (D, D).

    pi has shape (K,), mu (K, D) and Sigma (K, D, D).
    """


mixture_moments.case("a single component", K=1, D=2)


@mixture_moments.verifier
def by_pooling_finite_components(pi: Array, mu: Array, Sigma: Array) -> MixtureMoments:
    grids = [*map(under_gaussian, mu, Sigma)]
    points = np.vstack([grid.points for grid in grids])
    shares = np.hstack([pi_k * grid.shares for pi_k, grid in zip(pi, grids, strict=True)])
    return MixtureMoments(shares @ points, np.cov(points.T, aweights=shares, ddof=0))
