"""The bound for a mixture of equivalent modes.

For data X and hidden variables Z, a distribution q gives the lower bound

    L(q) = ∫ q(Z) ln[p(X, Z) / q(Z)] dZ

on the log evidence. Logarithms are natural. A mixture's posterior has one mode for each way of
numbering its components, and a variational solution covers just one of them. Find what the bound
gains when q covers them all.
"""

from itertools import permutations
from typing import Annotated

import numpy as np
import scipy

from checker.model import Array, Dim, distributions, part, reals, sizes, vectors

J, COMPONENTS = Dim("J", max=5), Dim("K", max=7)

_STATES = 3


def _bound_of_disjoint(bounds: Array, w: Array, rng: np.random.Generator) -> float:
    """Builds a joint on which q_j has its own row of states and its bound, and mixes them."""
    q = rng.dirichlet(np.full(_STATES, 5.0), len(w))
    log_joint = rng.normal(size=q.shape)
    log_joint += (bounds - np.sum(q * (log_joint - np.log(q)), axis=1))[:, None]
    mixed = w[:, None] * q
    return float(np.sum(mixed * log_joint + scipy.special.entr(mixed)))


@part
def mixture_bound(
    L: Annotated[Array, vectors(J, -12.0, -3.0)], w: Annotated[Array, distributions(J)]
) -> float:
    """Return the bound of the distribution ∑_j w[j] q_j.

    No two of the J distributions q_j overlap, and q_j has the bound L[j]. Some w[j] may be 0.
    """


mixture_bound.case("one with a weight of 0", w=[0.4, 0, 0.6])
mixture_bound.case("one with very low bounds", L=[-2010, -2003, -2007])


@mixture_bound.verifier
def on_disjoint_states(L: Array, w: Array, rng: np.random.Generator) -> float:
    return _bound_of_disjoint(L, w, rng)


@part
def symmetrised_bound(
    L: Annotated[float, reals(-40.0, -10.0)], K: Annotated[int, sizes(COMPONENTS)]
) -> float:
    """Return the bound of the equal mixture of all the renumbered copies of one solution.

    The solution has K components and the bound L. The model treats all components alike, and no
    two copies overlap. K may be in the hundreds.
    """


symmetrised_bound.case("one with 200 components", K=200, L=-5000)


@symmetrised_bound.verifier(when=lambda K: COMPONENTS.max >= K)
def by_listing_the_copies(L: float, K: int, rng: np.random.Generator) -> float:
    bounds = np.array([L for _ in permutations(range(K))])
    return _bound_of_disjoint(bounds, np.full(len(bounds), 1 / len(bounds)), rng)


@symmetrised_bound.verifier
def one_component_at_a_time(L: float, K: int, rng: np.random.Generator) -> float:
    # Component number k can be put in k places among those before it.
    for places in range(1, K + 1):
        L = _bound_of_disjoint(np.full(places, L), np.full(places, 1 / places), rng)
    return L
