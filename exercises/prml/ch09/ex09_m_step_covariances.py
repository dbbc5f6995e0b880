"""The M step for Gaussian covariances and weights.

With the responsibilities γ_nk held fixed, the M step of a Gaussian mixture maximises

    Q = ∑_n ∑_k γ_nk {ln π_k + ln N(x_n | μ_k, Σ_k)} [9.40].

Hold the means fixed too, and maximise Q over the covariances [9.19] and over the weights, which
sum to 1 [9.22].
"""

from typing import Annotated, NamedTuple

import numpy as np

from checker.model import Array, Scale, distributions, matrices, part
from checker.numeric import maximiser, positive_definite
from exercises.prml.ch09.gaussian_mixture import MANY, expected_fit
from exercises.prml.ch09.mixtures import D, K, best_weights

UNIT = Scale()


class CovariancesAndWeights(NamedTuple):
    Sigma: Array
    pi: Array


@part
def m_step_cov_weights(
    X: Annotated[Array, matrices(MANY, D, scale=UNIT)],
    gamma: Annotated[Array, distributions(MANY, K)],
    mu: Annotated[Array, matrices(K, D, scale=UNIT)],
) -> CovariancesAndWeights:
    """Return (Sigma, pi), of shapes (K, D, D) and (K,).

    X has shape (N, D) and gamma (N, K), with positive rows that sum to 1. mu, of shape (K, D),
    is arbitrary: it need not maximise Q. The data may be in very small or very large units.
    """


@m_step_cov_weights.verifier
def by_optimising(X: Array, gamma: Array, mu: Array) -> CovariancesAndWeights:
    unit, start = X.std(), positive_definite(np.eye(X.shape[1]))

    # No term holds two components, and K small searches are far quicker than one large one.
    def best_covariance(k: int) -> Array:
        fixed = X / unit, gamma[:, [k]], mu[[k]] / unit
        return np.asarray(maximiser(lambda cov: expected_fit(*fixed, cov), start)[0] * unit**2)

    return CovariancesAndWeights(
        np.array([*map(best_covariance, range(len(mu)))]), best_weights(gamma)
    )
