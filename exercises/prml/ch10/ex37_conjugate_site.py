"""A conjugate factor needs no refinement.

Expectation propagation approximates a product of factors by q(θ) = N(θ | m, vI), with variance v in
each of D dimensions. In q, a site stands in for each factor. To refine the site of a factor f:

    1. form the cavity q/site [10.205], and leave it unnormalised;
    2. find Z = ∫ f(θ) q(θ)/site(θ) dθ [10.206];
    3. let q_new = N(θ | m_new, v_new I) match the moments of f · cavity / Z;
    4. take Z q_new / cavity as the new site [10.207].

Here f has the same form as q, as a Gaussian prior has. Both f and the site are functions

    exp(c + hᵀθ − ½τ‖θ‖²),

given as tuples (c, h, τ), where h has shape (D,), and c and τ are numbers. Carry out one
refinement, and show that a site that already equals f changes nothing.

Erratum: The text before [10.214] speaks of refining the factors, where it means their sites.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np

from checker.model import (
    Array,
    Dim,
    Draw,
    Tolerance,
    data,
    part,
    positives,
    reals,
    rounded,
    vectors,
)
from checker.numeric import log_normal
from checker.numeric.pictures import gaussians
from exercises.prml.fitted_factors import fit_gaussian, fit_quadratic

D = Dim("D", max=3)
Exponent = tuple[float, Array, float]
_DESCRIPTION = "tuple (c, h, τ) of a number, an array of shape (D,) and a number"


def _site(draw: Draw) -> Exponent:
    """Below the precision of q, so that the product of cavity and factor has finite mass."""
    share = draw(reals(-0.8, -0.1) if draw.number % 4 == 1 else reals(0.2, 0.8))
    return draw(reals()), draw(vectors(D)), rounded(share / draw["v"])


def _factor(draw: Draw) -> Any:
    if draw.number % 4 == 3:
        return draw["site"]
    return draw(reals()), draw(vectors(D)), draw(positives())


class Refined(NamedTuple):
    # All but v_new may come to 0, and then have no scale of their own.
    m_new: Annotated[Array, Tolerance(absolute=1e-9)]
    v_new: float
    log_Z: Annotated[float, Tolerance(absolute=1e-9)]
    site_new: Annotated[Exponent, Tolerance(absolute=1e-9)]


@part
def refine_conjugate(
    m: Annotated[Array, vectors(D)],
    v: Annotated[float, positives(0.3, 4.0)],
    site: Annotated[Exponent, data(_DESCRIPTION, _site)],
    factor: Annotated[Exponent, data(_DESCRIPTION, _factor)],
) -> Refined:
    """Return (m_new, v_new, log_Z, site_new), with log_Z = ln Z and site_new a tuple (c, h, τ).

    factor is f, which may or may not equal site. A site's τ may be 0 or negative, and the cavity
    may be flat, but Z is finite.
    """


_PRIOR = (-3.0, np.array([0.5, -0.5]), 0.5)
refine_conjugate.case(
    "the start, when the cavity is flat", m=[1, -1], v=2, site=_PRIOR, factor=_PRIOR
)
refine_conjugate.case(
    "a site that is still 1", m=[1, -1], site=(0.0, np.zeros(2), 0.0), factor=_PRIOR
)


def _log_of(exponent: Exponent, theta: Array) -> Any:
    c, h, tau = exponent
    return c + theta @ h - tau * np.square(theta).sum(axis=1) / 2


@refine_conjugate.verifier
def by_the_four_steps(m: Array, v: float, site: Exponent, factor: Exponent) -> Refined:
    def log_cavity(theta: Array) -> Any:
        return log_normal(theta, m, v) - _log_of(site, theta)

    mean, cov, log_Z = fit_gaussian(
        lambda theta: log_cavity(theta) + _log_of(factor, theta), len(m)
    )
    variance = np.diag(cov).mean()
    c, h, curvature = fit_quadratic(
        lambda theta: log_Z + log_normal(theta, mean, variance) - log_cavity(theta), len(m)
    )
    return Refined(mean, variance, log_Z, (c, h, np.diag(curvature).mean()))


refine_conjugate.picture(gaussians("θ", "m_new", "v_new"))
