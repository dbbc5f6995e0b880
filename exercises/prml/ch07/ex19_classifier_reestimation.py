"""Re-estimating the precisions for classification.

N points have labels t_n = 0 or 1, and feature vectors φ_n of length M, which are the rows of Φ.
Label n is 1 with probability y_n = σ(wᵀφ_n), where σ(z) = 1 / (1 + exp(−z)). The weights have a
Gaussian prior with mean 0 and precision A = diag(α). Up to a constant in w, their log posterior
[7.109] is

    P(w) = ∑_n (t_n ln y_n + (1 − t_n) ln(1 − y_n)) − ½ wᵀAw.

Let ŵ maximise P, let B = diag(y_n (1 − y_n)) at ŵ, and let Σ = (ΦᵀBΦ + A)⁻¹. The Laplace
approximation to the log evidence [7.114] is

    L = P(ŵ) + ½ ∑_i ln α_i + ½ ln |Σ|.

Differentiate L in α_i with B held fixed, and turn the result into a re-estimation equation
[7.115, 7.116]. Below, w_hat is ŵ and alpha is α, both of shape (M,), and Sigma is Σ.

Erratum: The book presents [7.115] as the derivative of L. It is not: B moves with ŵ, which adds a
term that can be as large as the rest. Nearby, [7.119] should read C = B⁻¹ + ΦA⁻¹Φᵀ.
"""

from collections.abc import Callable
from typing import Annotated, Any

import numpy as np

from checker.model import Array, Draw, covariances, part, vectors
from checker.numeric import gradient, hessian
from exercises.gaussians import log_independent_normals
from exercises.prml.ch07.reestimation import reestimated
from exercises.prml.ch07.rvm import DESIGNS, M
from exercises.prml.ch07.rvm_classifier import LABELS, PRECISIONS, log_likelihood

_TRIES = 1000
_NEWTON_STEPS = 8
_TRACKING_STEPS = 3


def fitted_classifier(draw: Draw) -> dict[str, Any]:
    """A mode with no weight close to 0, at precisions that are not yet a fixed point."""
    for _ in range(_TRIES):
        Phi, t, alpha = draw(DESIGNS), draw(LABELS), draw(PRECISIONS)
        w = np.zeros_like(alpha)
        for _ in range(_NEWTON_STEPS):
            y = 1 / (1 + np.exp(-Phi @ w))
            Sigma = np.linalg.inv(Phi.T * (y * (1 - y)) @ Phi + np.diag(alpha))
            move = Sigma @ (Phi.T @ (t - y) - alpha * w)
            w = w + move
        imbalance = alpha * (w**2 + np.diag(Sigma)) - 1
        if np.abs(move).max() < 1e-13 and np.abs(w).min() > 0.02 and np.abs(imbalance).max() > 0.01:
            return {"Phi": Phi, "t": t, "alpha": alpha, "w_hat": w, "Sigma": (Sigma + Sigma.T) / 2}
    raise ValueError("no classifier was found")


Mode = Annotated[Array, vectors(M).taken_from(fitted_classifier, "w_hat")]
Covariance = Annotated[Array, covariances(M).taken_from(fitted_classifier, "Sigma")]
WeightPrecisions = Annotated[Array, PRECISIONS.taken_from(fitted_classifier, "alpha")]


@part
def evidence_grad_fixed_B(w_hat: Mode, Sigma: Covariance, alpha: WeightPrecisions) -> Array:
    """Return the derivatives ∂L/∂α_i, of shape (M,), with B held fixed."""


@part
def update_alpha(w_hat: Mode, Sigma: Covariance, alpha: WeightPrecisions) -> Array:
    """Return the precisions after one step from alpha, of shape (M,).

    Set that derivative to 0, and eliminate Σ_ii in favour of γ_i = 1 − α_i Σ_ii. Hold ŵ and γ_i
    at their old values, and solve for α_i. No entry of w_hat is 0.
    """


def _laplace_evidence(w_hat: Array, Phi: Array, t: Array) -> Callable[[Array], float]:
    """L as a function of α, with the mode found afresh and the likelihood's curvature held."""
    curvature = -hessian(lambda w: log_likelihood(w, Phi, t), w_hat)

    def log_evidence(alpha: Array) -> float:
        def log_joint(w: Array) -> float:
            return float(log_likelihood(w, Phi, t) + log_independent_normals(w, alpha))

        mode, precision = w_hat, curvature + np.diag(alpha)
        for _ in range(_TRACKING_STEPS):
            mode = mode + np.linalg.solve(precision, gradient(log_joint, mode))
        return float(log_joint(mode) - np.linalg.slogdet(precision / (2 * np.pi))[1] / 2)

    return log_evidence


@evidence_grad_fixed_B.verifier
def by_differences(w_hat: Array, alpha: Array, Phi: Array, t: Array) -> Array:
    return gradient(_laplace_evidence(w_hat, Phi, t), alpha, step=2e-3)


@update_alpha.verifier
def by_maximising_with_gamma_held(w_hat: Array, alpha: Array, Phi: Array, t: Array) -> Array:
    log_evidence = _laplace_evidence(w_hat, Phi, t)
    return reestimated(log_evidence, lambda new: log_independent_normals(w_hat, new), alpha)
