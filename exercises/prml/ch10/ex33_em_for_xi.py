"""The EM update of the variational parameters.

Each target t_n is 0 or 1, with p(t_n = 1 | w) = σ(a_n), where σ(a) = 1/(1 + e^(−a)), a_n = wᵀφ_n,
and φ_n is row n of Phi, of shape (N, M). For any positive ξ_n, called xi in code, the likelihood is
at least

    h(w, ξ) = ∏ σ(ξ_n) exp{a_n t_n − (a_n + ξ_n)/2 − λ(ξ_n)(a_n² − ξ_n²)}    [10.151, 10.153],

where λ(ξ) = (σ(ξ) − ½)/(2ξ) [10.150].

The M step of EM holds q(w) = N(w | m, S) fixed, and maximises Q(ξ) = E_q[ln h(w, ξ)] + const
[10.161]. Differentiate Q, and find its maximum [10.162, 10.163]. Neither depends on the targets.

Erratum: The text after [10.162] calls λ′ monotonic for ξ ≥ 0. It is λ that is monotonic.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from checker.model import Array, part
from checker.numeric import gradient, under_gaussian
from exercises.prml.ch10.variational_logistic import (
    Contacts,
    Covariance,
    Design,
    Gradient,
    Mean,
    best_contact,
    log_h,
)


def _objective(Phi: Array, m: Array, S: Array, t: float) -> Callable[[Any], Any]:
    q = under_gaussian(m, S)
    return lambda xi: q.shares @ log_h(q.points, Phi, t, xi)


@part
def q_grad_xi(Phi: Design, m: Mean, S: Covariance, xi: Contacts) -> Gradient:
    """Return the derivatives ∂Q/∂ξ_n, of shape (N,)."""


@q_grad_xi.verifier
def by_differences(Phi: Array, m: Array, S: Array, xi: Array) -> Array:
    return gradient(_objective(Phi, m, S, t=1), xi)


@part
def update_xi(Phi: Design, m: Mean, S: Covariance) -> Array:
    """Return the positive ξ, of shape (N,), that maximises Q. No row of Phi is zero."""


update_xi.case("a q centred on the origin", m=[0, 0])


@update_xi.verifier
def by_maximising_each_term(Phi: Array, m: Array, S: Array) -> Array:
    return np.array([best_contact(_objective(phi[np.newaxis], m, S, t=0)) for phi in Phi])
