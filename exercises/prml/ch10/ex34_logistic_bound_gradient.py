"""The gradient of the logistic bound.

Each target t_n is 0 or 1, with p(t_n = 1 | w) = σ(a_n), where σ(a) = 1/(1 + e^(−a)), a_n = wᵀφ_n,
and φ_n is row n of Phi, of shape (N, M). For any positive ξ_n, called xi in code, the likelihood is
at least

    h(w, ξ) = ∏ σ(ξ_n) exp{a_n t_n − (a_n + ξ_n)/2 − λ(ξ_n)(a_n² − ξ_n²)}    [10.151, 10.153],

where λ(ξ) = (σ(ξ) − ½)/(2ξ) [10.150]. With the prior N(w | m0, S0), the log evidence is at least

    L(ξ) = ln ∫ h(w, ξ) N(w | m0, S0) dw    [10.159].

Differentiate L in each ξ_n, and show that the gradient vanishes just where EM's update of ξ
[10.163] stands still.

Erratum: Early printings of the book have errors in [10.164], the closed form of L, so
differentiating that does not work.
"""

from checker.model import Array, part
from checker.numeric import gradient
from exercises.prml.ch10.variational_logistic import (
    Contacts,
    Covariance,
    Design,
    Gradient,
    Mean,
    Targets,
    bounded_joint,
)
from exercises.prml.fitted_factors import fit_gaussian


@part
def bound_grad_xi(Phi: Design, t: Targets, m0: Mean, S0: Covariance, xi: Contacts) -> Gradient:
    """Return the derivatives ∂L/∂ξ_n, of shape (N,), for the targets t and any xi."""


@bound_grad_xi.verifier
def by_differences(Phi: Array, t: Array, m0: Array, S0: Array, xi: Array) -> Array:
    return gradient(
        lambda at: fit_gaussian(bounded_joint(Phi, t, m0, S0, at), len(m0)).log_mass, xi
    )
