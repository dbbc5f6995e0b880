"""Variational mixture: the expected mixing coefficients.

A mixture has K components. Each of N points has a one-hot label z_n, with p(z_nk = 1) = π_k, and
the prior on π is Dir(π | α0, …, α0).

{dirichlet}

{labels}

With r held fixed, the best factor over π has

    ln q(π) = ln p(π) + ∑_n ∑_k r_nk ln π_k + const.

Find the mean of π under q [10.69].

Erratum: Early printings of the book have an error in [10.69].
"""

from typing import Annotated

import numpy as np

from checker.model import Array, part, positives
from checker.numeric import under_dirichlet
from exercises.prml.ch10.variational_mixture import (
    WITH_AN_EMPTY_COMPONENT,
    Responsibilities,
    with_model,
)

__doc__ = with_model(__doc__)

Concentration = Annotated[float, positives(0.6, 4.0)]


@part
def expected_weights(r: Responsibilities, alpha0: Concentration) -> Array:
    """Return E[π], of shape (K,). alpha0 is α0. A whole column of r may be 0."""


expected_weights.case("one with an empty component", r=WITH_AN_EMPTY_COMPONENT)
expected_weights.case("a sparse prior", N=3, K=2, alpha0=0.1)


@expected_weights.verifier(when=lambda r: r.shape[1] <= 3)
def by_reweighting_the_prior(r: Array, alpha0: float) -> Array:
    prior = under_dirichlet(np.full(r.shape[1], alpha0))
    weights = prior.shares * np.exp((np.log(prior.points) @ r.T).sum(axis=1))
    return np.asarray(weights @ prior.points / weights.sum())
