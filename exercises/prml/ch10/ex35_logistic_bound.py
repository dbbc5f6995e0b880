"""The logistic bound in closed form.

Each target t_n is 0 or 1, with p(t_n = 1 | w) = σ(a_n), where σ(a) = 1/(1 + e^(−a)), a_n = wᵀφ_n,
and φ_n is row n of Phi, of shape (N, M). For any positive ξ_n, called xi in code, the likelihood is
at least

    h(w, ξ) = ∏ σ(ξ_n) exp{a_n t_n − (a_n + ξ_n)/2 − λ(ξ_n)(a_n² − ξ_n²)}    [10.151, 10.153],

where λ(ξ) = (σ(ξ) − ½)/(2ξ) [10.150]. With the prior N(w | m0, S0), the log evidence is at least

    L(ξ) = ln ∫ h(w, ξ) N(w | m0, S0) dw    [10.159].

Do the integral [10.164].

Erratum: Early printings of the book have several errors in [10.164], and their exercise calls the
prior q(w).
"""

from typing import Any

import scipy

from checker.model import Array, part
from checker.numeric import expect_rising_bound, log_normal, quadrature
from exercises.prml.ch10.variational_logistic import (
    Contacts,
    Covariance,
    Design,
    Mean,
    Targets,
    bounded_joint,
)
from exercises.prml.fitted_factors import fit_gaussian


@part
def logistic_bound(Phi: Design, t: Targets, m0: Mean, S0: Covariance, xi: Contacts) -> float:
    """Return L(ξ) for the targets t. xi need not be the best one, and N may be over a thousand."""


logistic_bound.case("a large data set", N=1500, M=3)


@logistic_bound.verifier(when=lambda m0: len(m0) <= 2)
def by_quadrature(Phi: Array, t: Array, m0: Array, S0: Array, xi: Array) -> Any:
    def log_joint(w: Array) -> Any:
        return scipy.special.log_expit(w @ Phi.T * (2 * t - 1)).sum(axis=1) + log_normal(w, m0, S0)

    bound = quadrature(bounded_joint(Phi, t, m0, S0, xi), m0, 5.0).log_mass
    expect_rising_bound("L", [bound], quadrature(log_joint, m0, 5.0).log_mass)
    return bound


@logistic_bound.verifier
def by_fitting_a_gaussian(Phi: Array, t: Array, m0: Array, S0: Array, xi: Array) -> float:
    return fit_gaussian(bounded_joint(Phi, t, m0, S0, xi), len(m0)).log_mass
