"""The evidence, by completing the square.

The design matrix Φ, called Phi, has shape (N, M), and the targets t have shape (N,). In relevance
vector regression, the M weights w have the likelihood and the prior

    p(t | w) = N(t | Φw, β⁻¹I),   p(w) = N(w | 0, A⁻¹),   A = diag(α),

where N(x | mean, covariance) is the Gaussian density. The precisions α, called alpha and of shape
(M,), and β, called beta, are positive. N may be less than M, and t may be in any units.

The evidence is the integral of p(t | w) p(w) over w [7.84]. Complete the square in

    E(w) = ½ β ‖t − Φw‖² + ½ wᵀAw,

do the integral, and show that the result is a Gaussian density in t [7.85].
"""

from typing import NamedTuple

from checker.model import Array, part
from checker.numeric import quadrature
from exercises.gaussians import gaussian_from
from exercises.prml.ch07.rvm import (
    Design,
    NoisePrecision,
    Targets,
    WeightPrecisions,
    log_joint,
    log_marginal,
)


class Square(NamedTuple):
    m: Array
    H: Array
    E0: float


@part
def complete_square(
    Phi: Design, t: Targets, alpha: WeightPrecisions, beta: NoisePrecision
) -> Square:
    """Return (m, H, E0) such that E(w) = E0 + ½ (w − m)ᵀ H (w − m) for all w.

    m has shape (M,), H is symmetric with shape (M, M), and E0 is a number.
    """


@complete_square.verifier
def by_taylor_series(Phi: Array, t: Array, alpha: Array, beta: float) -> Square:
    def energy(w: Array) -> float:
        return float(beta * ((t - Phi @ w) ** 2).sum() + alpha @ w**2) / 2

    lowest, curvature = gaussian_from(lambda w: -energy(w), len(alpha), beta**-0.5)
    return Square(lowest, curvature, energy(lowest))


@part
def rvm_log_evidence(
    Phi: Design, t: Targets, alpha: WeightPrecisions, beta: NoisePrecision
) -> float:
    """Return the natural logarithm of the evidence, with all its constants.

    There may be hundreds of points, so that a determinant or the evidence itself leaves the range
    of floating point.
    """


rvm_log_evidence.case("a long list of points in small units", N=200, M=2, scale=1e-4)


@rvm_log_evidence.verifier(when=lambda alpha: len(alpha) <= 2)
def by_quadrature(Phi: Array, t: Array, alpha: Array, beta: float) -> float:
    joint = quadrature(lambda w: log_joint(w, Phi, t, alpha, beta), 0 * alpha, 3 * beta**-0.5)
    return float(joint.log_mass)


@rvm_log_evidence.verifier
def by_the_density_of_the_targets(Phi: Array, t: Array, alpha: Array, beta: float) -> float:
    return log_marginal(Phi, t, alpha, beta)
