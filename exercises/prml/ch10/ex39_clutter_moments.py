"""The clutter problem: moments, new site and evidence.

In the clutter model, θ has D dimensions and the prior N(θ | 0, bI). Observation x has the
likelihood

    f(θ) = (1 − w) N(x | θ, I) + w N(x | 0, aI),

where w is the share of clutter, and a and b are variances. Expectation propagation stands a site

    ŝ_n exp(−‖θ − m_n‖² / (2 v_n))

in for each likelihood; v_n may be negative or infinite. To refine one, it multiplies the cavity
N(θ | m_cav, v_cav I) by f, finds the product's mass Z, and matches an isotropic Gaussian
N(θ | m, vI) to the normalised product, the tilted distribution. Derive m and v
[10.217, 10.218], the new site [10.220–10.222] and the evidence [10.223, 10.224].

Vectors have shape (D,), also when D = 1. Variances are numbers, and logarithms are natural.

Erratum: Early printings of the book have three errors here. [10.245] lacks a term. [10.222] gives
ŝ_n, not the s_n of [10.213]. [10.223] lacks the prior's normalising constant.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np

from checker.model import Array, Dim, Draw, matrices, part, positives, rounded, vectors
from checker.numeric import gradient, hessian, integrate, log_normal
from checker.numeric.pictures import gaussians
from exercises.prml.ch10.clutter import (
    ClutterVariance,
    ClutterWeight,
    D,
    Mean,
    Observation,
    Variance,
    log_bump,
    search_box,
    tilted,
)

N = Dim("N", max=5)


class Moments(NamedTuple):
    m: Array
    v: float


@part
def clutter_moments(
    x: Observation, m_cav: Mean, v_cav: Variance, w: ClutterWeight, a: ClutterVariance
) -> Moments:
    """Return (m, v): the tilted distribution's mean, and the trace of its covariance over D.

    v may exceed v_cav. x may lie so far out that both densities in f underflow to 0.
    """


clutter_moments.case("the worked example", x=[2, -1], m_cav=[0.5, 0.5], v_cav=2, w=0.3, a=10)
clutter_moments.case("a point that widens the cavity", x=[5], m_cav=[1], v_cav=2, w=0.3, a=10)
clutter_moments.case("the book's setting", D=1, w=0.5, a=10)
clutter_moments.case("a very distant point", x=[200, 0], m_cav=[0.5, 0.5], v_cav=2, w=0.3, a=10)
clutter_moments.case(
    "a distant point that may be either", x=[60], m_cav=[0.1], v_cav=9, w=0.6, a=10
)
clutter_moments.case(
    "a very distant point that is no clutter", x=[450], m_cav=[1], v_cav=100, w=0.5, a=10
)


@clutter_moments.verifier
def by_integration(
    x: Array, m_cav: Array, v_cav: float, w: float, a: float, rng: np.random.Generator
) -> Moments:
    density = integrate(tilted(x, m_cav, v_cav, w, a), *search_box(x, m_cav, v_cav), rng)
    return Moments(density.mean, density.total_variance / len(x))


clutter_moments.picture(gaussians("θ", "m", "v"))


def _matched_variance(draw: Draw) -> float:
    """Well away from v_cav, on either side, so that v_n is finite and of either sign."""
    ratio = draw(positives(0.3, 0.8) if draw.rng.random() < 0.6 else positives(1.3, 2.5))
    return float(rounded(ratio * draw["v_cav"]))


MatchedVariance = Annotated[float, positives().drawn_by(_matched_variance)]
Mass = Annotated[float, positives(1e-5, 0.3)]


class Site(NamedTuple):
    m_n: Array
    v_n: float
    log_s_hat: float


@part
def clutter_site(m: Mean, v: MatchedVariance, m_cav: Mean, v_cav: Variance, Z: Mass) -> Site:
    """Return (m_n, v_n, log_s_hat), with log_s_hat = ln ŝ_n, such that for all θ

        ŝ_n exp(−‖θ − m_n‖² / (2 v_n)) = Z N(θ | m, vI) / N(θ | m_cav, v_cav I).

    v differs from v_cav, and may be the larger.
    """


clutter_site.case("a site of negative variance", m=[2.355], v=3.1, m_cav=[1], v_cav=2, Z=0.0128)
clutter_site.case("a very small Z", D=2, Z=1e-200)


@clutter_site.verifier
def by_curvature(m: Array, v: float, m_cav: Array, v_cav: float, Z: float) -> Site:
    def log_site(theta: Array) -> float:
        return float(np.log(Z) + log_normal(theta, m, v) - log_normal(theta, m_cav, v_cav))

    # The log of a site is quadratic, so one Newton step lands on its centre.
    curvature = hessian(log_site, m, step=1.0)
    centre = m - np.linalg.solve(curvature, gradient(log_site, m, step=1.0))
    return Site(centre, -1 / np.diag(curvature).mean(), log_site(centre))


def _site_variances(draw: Draw) -> Any:
    """Some are negative, but too weak to make the product improper."""
    variances = np.exp(draw.rng.uniform(-0.7, 1.6, draw(N)))
    is_negative = draw.rng.random(draw(N)) < 0.3
    precision = 1 / draw["b"] + np.sum(1 / variances[~is_negative])
    variances[is_negative] = -(2 + variances[is_negative]) * is_negative.sum() / precision
    return rounded(variances)


SiteMeans = Annotated[Array, matrices(N, D)]
SiteVariances = Annotated[Array, vectors(N).drawn_by(_site_variances)]
SiteScales = Annotated[Array, vectors(N, -6.0, -1.0)]
PriorVariance = Annotated[float, positives(2.0, 100.0)]


@part
def ep_log_evidence(
    m_sites: SiteMeans, v_sites: SiteVariances, log_s_hat: SiteScales, b: PriorVariance
) -> float:
    """Return the logarithm of the integral over θ of the prior times all N sites.

    Site n has m_n = m_sites[n], v_n = v_sites[n] and ln ŝ_n = log_s_hat[n]. Some v_n may be
    negative or np.inf, but the integral is finite. There may be hundreds of sites.
    """


ep_log_evidence.case("one with a negative and a flat site", D=2, v_sites=[1.5, -6, np.inf], b=100)
ep_log_evidence.case("a long list of sites", N=400, D=2)


@ep_log_evidence.verifier
def by_integrating_the_sites(
    m_sites: Array, v_sites: Array, log_s_hat: Array, b: float, rng: np.random.Generator
) -> Any:
    def log_joint(theta: Array) -> Array:
        bumps = sum(log_bump(theta, *site) for site in zip(m_sites, v_sites, strict=True))
        return np.asarray(log_normal(theta, 0.0, b) + bumps + log_s_hat.sum())

    return integrate(log_joint, np.zeros(m_sites.shape[1]), 3.0, rng).log_mass
