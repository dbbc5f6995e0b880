"""Variational mixture: the predictive density.

{model}

{post}

{dirichlet}

{wishart}

The predictive density of a new point x is the mean, under q, of ∑_k π_k N(x | μ_k, Λ_k⁻¹). Find
it in closed form [10.81, 10.82].
"""

from typing import Any

import numpy as np

from checker.model import Array, part
from checker.numeric import sample_mean
from exercises.prml.ch10.variational_mixture import (
    FEW_DEGREES,
    GaussWishart,
    Point,
    Post,
    components,
    posts,
    with_model,
)
from exercises.prml.ch10.variational_mixture_averages import average_weights, sample_gauss_wishart
from exercises.prml.ch10.variational_mixture_densities import (
    Parameters,
    log_gauss_wishart,
    log_likelihoods,
)
from exercises.prml.ch10.variational_mixture_fitting import fitted_gauss_wishart, probes, unit_of

__doc__ = with_model(__doc__)

_DRAWS = 10_000


@part
def vb_predictive(x: Point, post: Post) -> float:
    """Return the predictive density at x, not its logarithm. It may be very small.

    ν_k may be in the hundreds, as it is after that many points.
    """


_SHAPES = np.array([[[1.0, 0.3], [0.3, 0.5]], [[0.4, -0.2], [-0.2, 0.9]]])


def _two_components(nu: Array) -> Any:
    means = np.array([[0.0, 1.0], [1.0, -0.5]])
    return np.array([1.5, 3.0]), np.array([0.8, 2.5]), means, _SHAPES / nu[:, None, None], nu


vb_predictive.case(
    "a point between two components", x=[0.5, 0], post=_two_components(np.r_[4, 5.0])
)
vb_predictive.case("one with large ν_k", x=[0.5, 0], post=_two_components(np.r_[400, 500.0]))
vb_predictive.case("a point in the tail", x=[40, -25], K=3)
vb_predictive.case("one with ν_k just above D − 1", D=3, K=2, post=posts(FEW_DEGREES))


def _is_near_each_mean(x: Array, post: Post) -> bool:
    """Further out, a few rare draws carry the average, and its standard error misleads."""
    return all(law.nu * (x - law.m) @ law.W @ (x - law.m) < 4 for law in components(post))


@vb_predictive.verifier(when=_is_near_each_mean)
def by_sampling(x: Array, post: Post, rng: np.random.Generator) -> Any:
    draws = (sample_gauss_wishart(law, _DRAWS, rng) for law in components(post))
    densities = np.exp(np.hstack([log_likelihoods(x[None], at) for at in draws]))
    return sample_mean((rng.dirichlet(post[0], _DRAWS) * densities).sum(axis=1))


@vb_predictive.verifier
def by_bayes_rule(x: Array, post: Post, rng: np.random.Generator) -> float:
    def density(law: GaussWishart) -> float:
        def log_joint(at: Parameters) -> Array:
            return np.asarray(log_gauss_wishart(at, law) + log_likelihoods(x[None], at)[:, 0])

        # p(x) = p(x, μ, Λ) / p(μ, Λ | x), whatever μ and Λ are.
        at = probes(len(x), unit_of(law), rng)
        given_x = fitted_gauss_wishart(log_joint, at)
        return float(np.exp(np.mean(log_joint(at) - log_gauss_wishart(at, given_x))))

    return float(average_weights(post[0]) @ [*map(density, components(post))])
