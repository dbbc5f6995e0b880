"""Variational mixture: the other five terms of the bound.

{model}

{prior}

{post}

{labels}

{dirichlet}

{wishart}

{moments}

The lower bound on the log evidence [10.70] is T1 + T2 + T3 + T4 − T5 − T6 − T7, where T1 and T2
concern the data. Find the other five [10.73–10.77]. Each is a mean under q, Z is all the labels,
and μ and Λ are all K components' parameters:

    T3 = E[ln p(π)],    T4 = E[ln p(μ, Λ)],
    T5 = E[ln q(Z)],    T6 = E[ln q(π)],    T7 = E[ln q(μ, Λ)].
"""

from functools import reduce
from typing import NamedTuple

import numpy as np

from checker.model import Array, part
from exercises.prml.ch10.variational_mixture import (
    FEW_DEGREES,
    WITH_AN_EMPTY_COMPONENT,
    Post,
    Prior,
    Responsibilities,
    component_prior,
    components,
    posts,
    priors,
    with_model,
)
from exercises.prml.ch10.variational_mixture_averages import (
    average_log_weights,
    under_gauss_wishart,
)
from exercises.prml.ch10.variational_mixture_densities import log_dirichlet, log_gauss_wishart

__doc__ = with_model(__doc__)


class OtherTerms(NamedTuple):
    T3: float
    T4: float
    T5: float
    T6: float
    T7: float


@part
def bound_other_terms(r: Responsibilities, post: Post, prior: Prior) -> OtherTerms:
    """Return (T3, T4, T5, T6, T7), with all their constants.

    r and post are arbitrary, and neither need be the other's update. Entries of r may be 0.
    """


bound_other_terms.case("one with zeros in r", r=WITH_AN_EMPTY_COMPONENT, D=2)
bound_other_terms.case(
    "one with ν0 and ν_k just above D − 1",
    D=2,
    K=3,
    post=posts(FEW_DEGREES),
    prior=priors(FEW_DEGREES),
)


@bound_other_terms.verifier
def by_quadrature(r: Array, post: Post, prior: Prior) -> OtherTerms:
    alpha, log_pi = post[0], average_log_weights(post[0])
    of_prior = of_q = 0.0
    for law in components(post):
        at, weights = under_gauss_wishart(law)
        of_prior += weights @ log_gauss_wishart(at, component_prior(prior))
        of_q += weights @ log_gauss_wishart(at, law)
    labellings = reduce(np.multiply.outer, r)
    possible = labellings[labellings > 0]
    return OtherTerms(
        float(log_dirichlet(log_pi, np.full(len(alpha), prior[0]))),
        of_prior,
        possible @ np.log(possible),
        float(log_dirichlet(log_pi, alpha)),
        of_q,
    )
