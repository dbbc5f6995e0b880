"""K-means as the small-variance limit.

Give every component of a Gaussian mixture the covariance εI. The responsibility γ_nk is the
posterior probability that x_n came from component k, and

    Q = ∑_n ∑_k γ_nk {ln π_k + ln N(x_n | μ_k, εI)},

with γ taken at the same parameters. Find what becomes of γ and of Q as ε → 0, and so relate EM
to K-means. X has shape (N, D), pi (K,) and mu (K, D). Every π_k is positive, and no point is
equally near to two means.

Erratum: Early printings of the book have an error in the normalising constant of [9.41], and [9.43]
does not hold as printed.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np

from checker.model import Array, Draw, matrices, part, positives
from exercises.prml.ch09.gaussian_mixture import log_joint
from exercises.prml.ch09.mixtures import D, K, N, Weights, by_bayes
from exercises.prml.ch09.prototypes import without_ties

# Small enough that terms in ε ln ε fall far below the tolerance.
_TINY = 1e-13


def layout(draw: Draw) -> dict[str, Any]:
    return dict(zip(("X", "mu"), without_ties(draw, draw(N)), strict=True))


Data = Annotated[Array, matrices(N, D).taken_from(layout, "X")]
Means = Annotated[Array, matrices(K, D).taken_from(layout, "mu")]


@part
def soft_assign(
    X: Data, pi: Weights, mu: Means, eps: Annotated[float, positives(0.1, 3.0)]
) -> Array:
    """Return γ, of shape (N, K), at ε = eps. eps may be as small as 1e-9."""


soft_assign.case("a very small eps", eps=1e-9)


@soft_assign.verifier
def by_the_densities(X: Array, pi: Array, mu: Array, eps: float) -> Array:
    return by_bayes(log_joint(X, pi, mu, [eps] * len(pi)))


class HardLimit(NamedTuple):
    r: Array
    limit: float


@part
def small_eps_limit(X: Data, pi: Weights, mu: Means) -> HardLimit:
    """Return (r, limit): the limits as ε → 0 of γ, of shape (N, K), and of the product ε·Q."""


small_eps_limit.case(
    "a point near the boundary", X=[[-1], [1.1], [3]], pi=[0.99, 0.01], mu=[[0], [2]]
)


@small_eps_limit.verifier
def at_a_tiny_variance(X: Array, pi: Array, mu: Array) -> HardLimit:
    table = log_joint(X, pi, mu, [_TINY] * len(pi))
    gamma = by_bayes(table)
    return HardLimit(gamma, float(_TINY * np.sum(gamma * table)))
