import numpy as np

from checker.model import Array
from checker.proof import Proof, Sym
from exercises.prml.ch09.ex08_m_step_means import m_step_means, q_grad_mu
from reference.prml.ch09.gaussian_mixture import (
    derive_mean,
    derive_mean_gradient,
    mean_gradients,
    pulls,
)
from reference.prml.ch09.mixture_proofs import columns
from reference.prml.ch09.mixtures import hardened, weighted_means


@q_grad_mu.derivation(K=2)
def derive_gradient(proof: Proof, X: Sym, gamma: Sym, mu: Sym, Sigma: Sym) -> list[Sym]:
    weights = enumerate(columns(proof, gamma))
    return [derive_mean_gradient(proof, X, column, mu[k], Sigma[k], k) for k, column in weights]


@q_grad_mu.solution
def gradient(X: Array, gamma: Array, mu: Array, Sigma: Array) -> Array:
    return mean_gradients(X, gamma, mu, Sigma)


@q_grad_mu.slip
def printed_covariance(X: Array, gamma: Array, mu: Array, Sigma: Array) -> Array:
    """You follow [9.16] as printed, and the book is wrong there. Which matrix stands in a
    Gaussian's exponent?"""
    return np.asarray(np.einsum("kij,kj->ki", Sigma, pulls(X, gamma, mu)))


@q_grad_mu.slip
def downhill(X: Array, gamma: Array, mu: Array, Sigma: Array) -> Array:
    """Your gradient has the wrong sign. Q rises when a mean moves towards its points."""
    return -gradient(X, gamma, mu, Sigma)


@m_step_means.derivation(K=2)
def derive_means(proof: Proof, X: Sym, gamma: Sym) -> list[Sym]:
    return [derive_mean(proof, X, column, k) for k, column in enumerate(columns(proof, gamma))]


@m_step_means.solution
def means(X: Array, gamma: Array) -> Array:
    return weighted_means(X, gamma)


@m_step_means.slip
def divided_by_all(X: Array, gamma: Array) -> Array:
    """You divide by N. If all the points were equal, would your means equal them?"""
    return np.asarray(gamma.T @ X / len(X))


@m_step_means.slip
def hard_assignments(X: Array, gamma: Array) -> Array:
    """You give each point wholly to its likeliest component, as K-means would. In Q it counts
    towards every component."""
    return weighted_means(X, hardened(gamma))
