"""The bound for variational linear regression.

Φ is a design matrix of shape (N, M), called Phi in code, and t holds the N targets. The noise
precision β, called beta, is known. The model is

    p(t | w) = N(t | Φw, I/β),    p(w | α) = N(w | 0, I/α),    p(α) = Gam(α | a0, b0),

where Gam(x | a, b) = b^a x^(a−1) e^(−bx) / Γ(a). For q = N(w | m, S) Gam(α | a, b), the bound on
ln p(t) is the sum of five means under q [10.107]:

    U1 = E[ln p(t | w)],    U2 = E[ln p(w | α)],    U3 = E[ln p(α)],
    U4 = −E[ln q(w)],       U5 = −E[ln q(α)].

Find each in closed form [10.108–10.112]. Logarithms are natural.

Erratum: Early printings of the book have an error in [10.110].
"""

from typing import NamedTuple

from checker.model import Array, part
from checker.numeric import under_gamma
from exercises.prml.ch10.variational_regression import (
    Covariance,
    Design,
    Mean,
    Rate,
    Shape,
    Targets,
    known,
    mean_log_gamma,
    weight_terms,
)


class Terms(NamedTuple):
    U1: float
    U2: float
    U3: float
    U4: float
    U5: float


@part
def regression_bound_terms(
    Phi: Design,
    t: Targets,
    beta: Rate,
    m: Mean,
    S: Covariance,
    a: Shape,
    b: Rate,
    a0: Shape,
    b0: Rate,
) -> Terms:
    """Return (U1, U2, U3, U4, U5). q need not be the best approximation."""


regression_bound_terms.case("one with a broad prior", N=3, M=2, a0=1e-3, b0=1e-3)


@regression_bound_terms.verifier
def by_quadrature(
    Phi: Array, t: Array, beta: float, m: Array, S: Array, a: float, b: float, a0: float, b0: float
) -> Terms:
    U1, U2, U4 = weight_terms(Phi, t, m, S, under_gamma(a, b), known(beta))
    return Terms(U1, U2, mean_log_gamma(a, b, a0, b0), U4, -mean_log_gamma(a, b, a, b))
