"""The clutter problem: cavity and normaliser.

Expectation propagation approximates the posterior of θ, in D dimensions, by q(θ) = N(θ | m, vI).
Observation x has the likelihood

    f(θ) = (1 − w) N(x | θ, I) + w N(x | 0, aI),

where w is the share of clutter and a is a variance. In q, a site stands in for f. It is
proportional to exp(−‖θ − m_n‖² / (2 v_n)), and v_n may be negative or infinite.

To refine a site, first divide it out of q and normalise. That leaves the cavity
N(θ | m_cav, v_cav I). Derive its parameters [10.214, 10.215], and the mass of its product with
f [10.216]. Vectors have shape (D,), also when D = 1, and variances are numbers.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np

from checker.model import Array, Draw, Scale, part, positives, reals, rounded, vectors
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
from exercises.prml.units import variances

UNIT = Scale()


def _site_variance(draw: Draw) -> float:
    """Above v or negative, so that the cavity is a proper density."""
    ratio = draw(positives(1.3, 6.0)) if draw.rng.random() < 0.6 else -draw(positives(0.5, 6.0))
    return float(rounded(ratio * draw["v"]))


Centre = Annotated[Array, vectors(D, scale=UNIT)]
Width = Annotated[float, variances(positives(0.3, 4.0), UNIT)]
SiteWidth = Annotated[float, reals().drawn_by(_site_variance)]


class Cavity(NamedTuple):
    m_cav: Array
    v_cav: float


@part
def cavity(m: Centre, v: Width, m_n: Centre, v_n: SiteWidth) -> Cavity:
    """Return (m_cav, v_cav), the mean and variance of q divided by the site.

    q has mean m and variance v. v_n may be negative, or np.inf for a flat site.
    The cavity is always a proper density.
    """


cavity.case("the worked example", m=[1, -1], v=0.5, m_n=[2, 0], v_n=2)
cavity.case("a site of negative variance", m=[1, -1], v=0.5, m_n=[2, 0], v_n=-2)
cavity.case("a flat site", D=2, v_n=np.inf)
cavity.case("a flat site in large units", D=2, scale=1e6, v_n=np.inf)


@cavity.verifier
def by_curvature(m: Array, v: float, m_n: Array, v_n: float) -> Cavity:
    def log_ratio(theta: Array) -> float:
        return float(log_normal(theta, m, v) - log_bump(theta, m_n, v_n))

    # The log of a Gaussian is quadratic, so one Newton step lands on its mean.
    slope, curvature = gradient(log_ratio, m, np.sqrt(v)), hessian(log_ratio, m, np.sqrt(v))
    return Cavity(m - np.linalg.solve(curvature, slope), -1 / np.diag(curvature).mean())


cavity.picture(gaussians("θ", "m_cav", "v_cav"))


@part
def clutter_normalizer(
    x: Observation, m_cav: Mean, v_cav: Variance, w: ClutterWeight, a: ClutterVariance
) -> float:
    """Return Z, the integral over θ of N(θ | m_cav, v_cav I) f(θ). It may be very small."""


clutter_normalizer.case("the worked example", x=[2, -1], m_cav=[0.5, 0.5], v_cav=2, w=0.3, a=10)
clutter_normalizer.case("the book's setting", D=1, w=0.5, a=10)
clutter_normalizer.case("a distant point", x=[70, -50], m_cav=[0.5, 0.5], v_cav=2, w=0.3, a=10)


@clutter_normalizer.verifier
def by_integration(
    x: Array, m_cav: Array, v_cav: float, w: float, a: float, rng: np.random.Generator
) -> Any:
    return integrate(tilted(x, m_cav, v_cav, w, a), *search_box(x, m_cav, v_cav), rng).mass
