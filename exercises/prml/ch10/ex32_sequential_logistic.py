"""Variational logistic regression, one point at a time.

A target t is 0 or 1, with p(t = 1 | w) = σ(a), where σ(a) = 1/(1 + e^(−a)) and a = wᵀφ. For any
ξ > 0, its likelihood is at least

    h(w, ξ) = σ(ξ) exp{at − (a + ξ)/2 − λ(ξ)(a² − ξ²)},    λ(ξ) = (σ(ξ) − ½)/(2ξ)    [10.151].

Points arrive one by one, and each is discarded once it has been absorbed. The current approximation
N(w | m, S) serves as the prior for the next point. Choose that point's ξ to maximise the bound

    ∫ h(w, ξ) N(w | m, S) dw,

and normalise the integrand to get the new approximation. Show that it is Gaussian. ξ has no closed
form, but the bound has only one stationary point in ξ > 0.
"""

from typing import Annotated, NamedTuple

import numpy as np

from checker.model import Array, Tolerance, choices, part, vectors
from checker.numeric.pictures import gaussians
from exercises.prml.ch10.variational_logistic import (
    Covariance,
    M,
    Mean,
    away_from_zero,
    best_contact,
    bounded_joint,
)
from exercises.prml.fitted_factors import Gaussian, fit_gaussian

Features = Annotated[Array, vectors(M).drawn_by(lambda draw: away_from_zero(draw, M))]
Target = Annotated[float, choices([0, 1]).drawn_by(lambda draw: draw.number % 2)]


class Absorbed(NamedTuple):
    # The point may pull it to 0, which leaves it no scale of its own.
    m_new: Annotated[Array, Tolerance(absolute=1e-7)]
    S_new: Array
    xi: float


@part
def absorb_point(m: Mean, S: Covariance, phi: Features, t: Target) -> Absorbed:
    """Return (m_new, S_new, xi): the new mean and covariance, and the best ξ.

    phi is φ, of shape (M,), and is not zero. Find ξ to within 1e-8. If you iterate, a broad S can
    take hundreds of rounds.
    """


absorb_point.case("a broad prior", m=[0.5, -1], S=[[40, 10], [10, 25]], phi=[1, 1.5], t=1)


@absorb_point.verifier
def by_maximising_the_bound(m: Array, S: Array, phi: Array, t: float) -> Absorbed:
    def product(xi: float) -> Gaussian:
        return fit_gaussian(bounded_joint(phi[np.newaxis], t, m, S, xi), len(m))

    xi = best_contact(lambda xi: product(xi).log_mass)
    return Absorbed(product(xi).mean, product(xi).cov, xi)


absorb_point.picture(gaussians("w", "m_new", "S_new"))
