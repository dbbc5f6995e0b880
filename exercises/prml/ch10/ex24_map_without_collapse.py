"""MAP estimation of a mixture has no collapsing components.

{model}

{prior}

{wishart}

Maximum likelihood can shrink a component onto one point, and so make the likelihood infinite.
Maximum posterior (MAP) estimation cannot. Given responsibilities r_nk between 0 and 1, its M step
for component k maximises

    ∑_n r_nk ln N(x_n | μ_k, Λ_k⁻¹) + ln p(μ_k, Λ_k)

over μ_k and Λ_k together, with the prior as a density in those two. Here ν0 > D.

Erratum: If you start from the book's update [10.63], note that some printings have an error in it.
"""

from typing import Annotated, NamedTuple

import numpy as np

from checker.model import Array, part, sizes, vectors
from checker.numeric import anywhere, expect, maximiser, positive_definite
from checker.numeric.pictures import gaussians
from exercises.prml.ch10.variational_mixture import (
    GaussWishart,
    N,
    Points,
    Prior,
    component_prior,
    with_model,
)
from exercises.prml.ch10.variational_mixture_densities import (
    Parameters,
    log_kernel,
    log_likelihoods,
)
from exercises.prml.ch10.variational_mixture_fitting import unit_of

__doc__ = with_model(__doc__)


Column = Annotated[Array, vectors(N, 0.0, 1.0)]


class Mode(NamedTuple):
    mu: Array
    Sigma: Array


def _optimised(X: Array, r_k: Array, prior: GaussWishart) -> Mode:
    unit = unit_of(prior)

    def objective(mu: Array, precision: Array) -> float:
        at = Parameters(unit * mu[None], np.linalg.cholesky(precision)[None] / unit)
        return float((log_likelihoods(X, at) @ r_k + log_kernel(at, prior))[0])

    start = anywhere(prior.m / unit), positive_definite(np.eye(len(prior.m)))
    mu, precision = maximiser(objective, *start)
    return Mode(unit * mu, unit**2 * np.linalg.inv(precision))


@part
def map_component(X: Points, r_k: Column, prior: Prior) -> Mode:
    """Return (mu, Sigma), of shapes (D,) and (D, D): the best μ_k, and the inverse of the best Λ_k.

    The points are the rows of X, and r_k[n] = r_nk. Some or all of the r_nk may be 0.
    """


map_component.case("a component on a single point", r_k=[0, 1, 0], D=2)
map_component.case("a component with no points", r_k=[0, 0], D=2)
map_component.case("one in three dimensions", N=2, D=3)


@map_component.verifier(when=lambda X: X.size <= 6)
def by_optimiser(X: Array, r_k: Array, prior: Prior) -> Mode:
    return _optimised(X, r_k, component_prior(prior))


map_component.picture(gaussians("x", "mu", "Sigma"))


@part
def variance_floor(prior: Prior, N: Annotated[int, sizes(N)]) -> float:
    """Return the largest number below which no eigenvalue of that Sigma can fall.

    It must hold for every set of N points and all responsibilities between 0 and 1.
    """


variance_floor.case("one with three points in two dimensions", N=3, D=2)


@variance_floor.verifier(when=lambda prior, N: N * len(prior[2]) <= 6 and len(prior[2]) <= 2)
def by_squeezing(prior: Prior, N: int, rng: np.random.Generator) -> float:
    law = component_prior(prior)

    def narrowest(X: Array, r_k: Array) -> float:
        return float(np.linalg.eigvalsh(_optimised(X, r_k, law).Sigma)[0])

    heap = np.tile(law.m, (N, 1))
    floor = narrowest(heap, np.ones(N))
    nearby = heap + unit_of(law) * rng.normal(size=heap.shape) / 10
    expect(narrowest(nearby, rng.uniform(0.9, 0.99, N)) > floor, "other data give a narrower fit")
    return floor
