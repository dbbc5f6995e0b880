"""The bound is tangent to the log likelihood.

For data X, a discrete latent variable Z and parameters θ, the bound of EM is

    L(q, θ) = ∑_Z q(Z) ln[p(X, Z | θ) / q(Z)] [9.71].

Fix q at the posterior p(Z | X, θ_old). Show that at θ = θ_old, L and ln p(X | θ) have the same
gradient in θ, and use that to compute the gradient.

Erratum: Where the book calls this bound convex, with a unique maximum, read concave. Early
printings also have an error in the mixture's gradient, at [9.16].
"""

from typing import Annotated

import numpy as np

from checker.model import Array, Dim, distributions, matrices, part
from checker.numeric import gradient
from exercises.prml.ch09.gaussian_mixture import CloseMeans, Covariances, NearbyData, log_joint
from exercises.prml.ch09.mixtures import Weights

STATES = Dim("S", min=3, max=6)
PARAMETERS = Dim("P")


@part
def loglik_gradient(
    posterior: Annotated[Array, distributions(STATES)],
    grad_log_joint: Annotated[Array, matrices(STATES, PARAMETERS)],
) -> Array:
    """Return the gradient of ln p(X | θ) at θ_old, of shape (P,) for P parameters.

    For each state s of Z, posterior[s] is p(Z = s | X, θ_old), and the row grad_log_joint[s] is
    the gradient of ln p(X, Z = s | θ) at θ_old.
    """


@loglik_gradient.verifier
def by_differencing_a_model(posterior: Array, grad_log_joint: Array) -> Array:
    def log_likelihood(theta: Array) -> float:
        """Of one model that has this posterior and these gradients at θ = 0."""
        return float(np.log(np.sum(posterior * np.exp(grad_log_joint @ np.sin(theta)))))

    return gradient(log_likelihood, np.zeros(grad_log_joint.shape[1]), step=2e-3)


@part
def gmm_loglik_grad_mu(X: NearbyData, pi: Weights, mu: CloseMeans, Sigma: Covariances) -> Array:
    """Return the gradient in mu of ∑_n ln ∑_k π_k N(x_n | μ_k, Σ_k), in the shape of mu.

    The x_n are the rows of X, of shape (N, D). pi has shape (K,), mu (K, D) and Sigma (K, D, D).
    """


@gmm_loglik_grad_mu.verifier
def by_differences(X: Array, pi: Array, mu: Array, Sigma: Array) -> Array:
    def log_likelihood(means: Array) -> float:
        return float(np.logaddexp.reduce(log_joint(X, pi, means, Sigma), axis=1).sum())

    return gradient(log_likelihood, mu, step=2e-3)
