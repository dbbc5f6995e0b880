"""Incremental EM: the means.

The M step of a Gaussian mixture takes the responsibilities γ_nk of all the points x_n, and sets

    N_k = ∑_n γ_nk [9.18],    μ_k = ∑_n γ_nk x_n / N_k [9.17].

Incremental EM then revisits one of those points and changes its responsibilities alone. Find
exactly what the M step would now give, without the other points [9.78, 9.79].
"""

from typing import NamedTuple

from checker.model import Array, part
from exercises.prml.ch09.incremental import (
    Counts,
    FittedMeans,
    NewShares,
    OldShares,
    Revisited,
    batch_m_step,
)


class CountsAndMeans(NamedTuple):
    Nk_new: Array
    mu_new: Array


@part
def incremental_means(
    Nk: Counts, mu: FittedMeans, x: Revisited, g_old: OldShares, g_new: NewShares
) -> CountsAndMeans:
    """Return (Nk_new, mu_new) when the responsibilities of x change from g_old to g_new.

    Nk and mu are the M step's results before the change. Nk, g_old and g_new have shape (K,),
    mu (K, D) and x (D,).
    """


@incremental_means.verifier
def by_the_batch_step(points: Array, after: Array) -> CountsAndMeans:
    return CountsAndMeans(*batch_m_step(points, after)[:2])
