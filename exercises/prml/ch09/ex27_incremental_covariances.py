"""Incremental EM: covariances and weights.

The M step of a Gaussian mixture takes the responsibilities γ_nk of all N points x_n, each row of
which sums to 1, and sets

    N_k = ∑_n γ_nk,    μ_k = ∑_n γ_nk x_n / N_k,
    π_k = N_k / N,     Σ_k = ∑_n γ_nk (x_n − μ_k)(x_n − μ_k)ᵀ / N_k.

Incremental EM then revisits one of those points and changes its responsibilities alone. Find
exactly the covariances and weights that the whole M step would now give, without the other
points.
"""

from typing import Annotated, NamedTuple

from checker.model import Array, covariances, part, stacked
from exercises.prml.ch09.incremental import (
    Counts,
    FittedMeans,
    NewShares,
    OldShares,
    Revisited,
    batch_m_step,
    revisit,
)
from exercises.prml.ch09.mixtures import D, K


class Revised(NamedTuple):
    Sigma_new: Array
    pi_new: Array


@part
def incremental_cov_weights(
    Nk: Counts,
    mu: FittedMeans,
    Sigma: Annotated[Array, stacked(K, covariances(D)).taken_from(revisit, "Sigma")],
    x: Revisited,
    g_old: OldShares,
    g_new: NewShares,
) -> Revised:
    """Return (Sigma_new, pi_new) when the responsibilities of x change from g_old to g_new.

    Nk, mu and Sigma are the M step's results before the change. Nk, g_old, g_new and pi_new have
    shape (K,), mu (K, D), x (D,), and Sigma and Sigma_new (K, D, D).
    """


@incremental_cov_weights.verifier
def by_the_batch_step(points: Array, after: Array) -> Revised:
    return Revised(batch_m_step(points, after)[2], after.mean(axis=0))
