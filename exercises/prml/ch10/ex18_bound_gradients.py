"""Variational mixture: the updates, by differentiating the bound.

{model}

{prior}

{post}

{labels}

{dirichlet}

{wishart}

{moments}

With means taken under q(π, μ, Λ), the lower bound on the log evidence [10.70] is

    L = ∑_n ∑_k r_nk (E[ln π_k + ln N(x_n | μ_k, Λ_k⁻¹)] − ln r_nk)
        + E[ln p(π, μ, Λ) − ln q(π, μ, Λ)].

Write it in closed form, and differentiate it. Setting the derivatives to zero gives the
variational updates. The points are the rows of X. In both parts r and post are arbitrary, and
neither need be the other's update.
"""

from collections.abc import Callable
from typing import Annotated, NamedTuple

import numpy as np
import scipy

from checker.model import Array, Tolerance, part
from checker.numeric import gradient
from exercises.prml.ch10.variational_mixture import (
    FEW_DEGREES,
    WITH_AN_EMPTY_COMPONENT,
    GaussWishart,
    Points,
    Post,
    Prior,
    Responsibilities,
    component_prior,
    components,
    posts,
    with_model,
)
from exercises.prml.ch10.variational_mixture_averages import (
    average_log_joints,
    average_log_weights,
    under_gauss_wishart,
)
from exercises.prml.ch10.variational_mixture_densities import (
    log_dirichlet,
    log_gauss_wishart,
    log_likelihoods,
)
from exercises.prml.ch10.variational_mixture_fitting import unit_of

__doc__ = with_model(__doc__)


def _terms_in_alpha(r: Array, alpha: Array, prior: Prior) -> float:
    log_pi = average_log_weights(alpha)
    ratio = log_dirichlet(log_pi, np.full(len(alpha), prior[0])) - log_dirichlet(log_pi, alpha)
    return float(np.sum(r * log_pi) + ratio)


def _terms_in_component(X: Array, r_k: Array, law: GaussWishart, prior: Prior) -> float:
    at, weights = under_gauss_wishart(law)
    ratio = log_gauss_wishart(at, component_prior(prior)) - log_gauss_wishart(at, law)
    return float(weights @ (log_likelihoods(X, at) @ r_k + ratio))


@part
def vb_bound(X: Points, r: Responsibilities, post: Post, prior: Prior) -> float:
    """Return L, with all its constants. Entries of r may be 0, and 0 ln 0 = 0."""


vb_bound.case("one with zeros in r", r=WITH_AN_EMPTY_COMPONENT, D=2)
vb_bound.case("one with ν_k just above D − 1", D=2, K=3, post=posts(FEW_DEGREES))


@vb_bound.verifier
def by_quadrature(X: Array, r: Array, post: Post, prior: Prior) -> float:
    pairs = zip(r.T, components(post), strict=True)
    in_components = sum(_terms_in_component(X, r_k, law, prior) for r_k, law in pairs)
    return float(in_components + _terms_in_alpha(r, post[0], prior) + scipy.special.entr(r).sum())


# These slopes are differences of counts, which can cancel to nothing but rounding.
SlopeInCounts = Annotated[Array, Tolerance(absolute=1e-8)]


class Gradients(NamedTuple):
    g_alpha: SlopeInCounts
    g_beta: SlopeInCounts
    g_m: Array
    g_W: Array
    g_nu: SlopeInCounts
    g_r: Array


@part
def vb_bound_gradients(X: Points, r: Responsibilities, post: Post, prior: Prior) -> Gradients:
    """Return (g_alpha, g_beta, g_m, g_W, g_nu, g_r), the partial derivatives of L.

    Each has the shape of the array that it is named after. g_W[k] is the symmetric matrix with
    dL = Tr(g_W[k] dW) for every symmetric change dW in W_k. For g_r, take L as written above and
    treat each r_nk as a free variable, ignoring the rows' sums. Here every r_nk is positive.
    """


vb_bound_gradients.case("one with three components", N=2, K=3, D=1)
vb_bound_gradients.case("one in three dimensions", N=2, K=1, D=3)


def _slopes(terms: Callable[[GaussWishart], float], law: GaussWishart) -> list[Array]:
    def in_w(W: Array) -> float:
        return terms(law._replace(W=(W + W.T) / 2))

    return [
        gradient(lambda beta: terms(law._replace(beta=float(beta))), law.beta, law.beta / 100),
        gradient(lambda m: terms(law._replace(m=m)), law.m, unit_of(law)),
        gradient(in_w, law.W, np.linalg.eigvalsh(law.W)[0] / 100),
        gradient(lambda nu: terms(law._replace(nu=float(nu))), law.nu, law.nu / 200),
    ]


@vb_bound_gradients.verifier(when=lambda X, r: len(X) <= 2 and X.shape[1] * r.shape[1] <= 4)
def by_differences(X: Array, r: Array, post: Post, prior: Prior) -> Gradients:
    def of_component(r_k: Array, law: GaussWishart) -> list[Array]:
        return _slopes(lambda moved: _terms_in_component(X, r_k, moved, prior), law)

    g_beta, g_m, g_W, g_nu = map(
        np.array, zip(*map(of_component, r.T, components(post)), strict=True)
    )
    g_alpha = gradient(lambda alpha: _terms_in_alpha(r, alpha, prior), post[0], post[0].min() / 100)
    joints = average_log_joints(X, post)
    g_r = gradient(lambda free: np.sum(free * (joints - np.log(free))), r, r.min() / 100)
    return Gradients(g_alpha, g_beta, g_m, g_W, g_nu, g_r)
