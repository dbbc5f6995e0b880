"""Variational mixture: the factor over a component's mean and precision.

{model}

{prior}

{wishart}

{labels}

With r held fixed, the best factor over component k's parameters has

    ln q(μ_k, Λ_k) = ln p(μ_k, Λ_k) + ∑_n r_nk ln N(x_n | μ_k, Λ_k⁻¹) + const.

Show that it is N(μ_k | m_k, (β_k Λ_k)⁻¹) W(Λ_k | W_k, ν_k), and find its parameters
[10.59–10.63].

Erratum: Some printings of the book have an error in [10.63].
"""

from typing import NamedTuple

import numpy as np

from checker.model import Array, part
from exercises.prml.ch10.variational_mixture import (
    WITH_AN_EMPTY_COMPONENT,
    GaussWishart,
    Points,
    Prior,
    Responsibilities,
    component_prior,
    with_model,
)
from exercises.prml.ch10.variational_mixture_densities import log_kernel, log_likelihoods
from exercises.prml.ch10.variational_mixture_fitting import fitted_gauss_wishart, probes, unit_of

__doc__ = with_model(__doc__)


class Factors(NamedTuple):
    beta: Array
    m: Array
    W: Array
    nu: Array


@part
def vb_gauss_wishart(X: Points, r: Responsibilities, prior: Prior) -> Factors:
    """Return (beta, m, W, nu), of shapes (K,), (K, D), (K, D, D) and (K,).

    The points are the rows of X. A whole column of r may be 0.
    """


vb_gauss_wishart.case("one with an empty component", r=WITH_AN_EMPTY_COMPONENT, D=2)


@vb_gauss_wishart.verifier
def by_fitting(X: Array, r: Array, prior: Prior, rng: np.random.Generator) -> Factors:
    law = component_prior(prior)
    points = probes(X.shape[1], unit_of(law), rng)

    def factor(r_k: Array) -> GaussWishart:
        return fitted_gauss_wishart(
            lambda at: log_kernel(at, law) + log_likelihoods(X, at) @ r_k, points
        )

    return Factors(*map(np.array, zip(*map(factor, r.T), strict=True)))
