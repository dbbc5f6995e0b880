import numpy as np

from checker.model import Array
from checker.proof import Proof, Sym
from exercises.prml.ch09.ex15_bernoulli_means import bernoulli_grad_mu, bernoulli_m_means
from reference.prml.ch09.bernoulli_mixture import derive_mean, derive_mean_gradient
from reference.prml.ch09.mixture_proofs import columns
from reference.prml.ch09.mixtures import weighted_means
from reference.probabilities import normalised


@bernoulli_grad_mu.derivation(K=2)
def derive_gradient(proof: Proof, X: Sym, gamma: Sym, mu: Sym) -> list[Sym]:
    weights = enumerate(columns(proof, gamma))
    return [derive_mean_gradient(proof, X, column, mu[k], k)[0] for k, column in weights]


@bernoulli_grad_mu.solution
def gradient(X: Array, gamma: Array, mu: Array) -> Array:
    return np.asarray((gamma.T @ X - gamma.sum(axis=0)[:, None] * mu) / (mu * (1 - mu)))


@bernoulli_grad_mu.slip
def denominator_left_out(X: Array, gamma: Array, mu: Array) -> Array:
    """You return the gradient in the logit of μ. It has the same root, but it is not ∂Q/∂μ."""
    return np.asarray(gradient(X, gamma, mu) * mu * (1 - mu))


@bernoulli_grad_mu.slip
def inner_sign_lost(X: Array, gamma: Array, mu: Array) -> Array:
    """Your gradient is always positive. Check the derivative of ln(1 − μ)."""
    return np.asarray(gamma.T @ X / mu + gamma.T @ (1 - X) / (1 - mu))


@bernoulli_m_means.derivation(K=2)
def derive_means(proof: Proof, X: Sym, gamma: Sym) -> list[Sym]:
    return [derive_mean(proof, X, column, k) for k, column in enumerate(columns(proof, gamma))]


@bernoulli_m_means.solution
def means(X: Array, gamma: Array) -> Array:
    return weighted_means(X, gamma)


@bernoulli_m_means.slip
def divided_by_all(X: Array, gamma: Array) -> Array:
    """You divide by N. If a column of X held only ones, would your means be 1 there?"""
    return np.asarray(gamma.T @ X / len(X))


@bernoulli_m_means.slip
def rows_normalised(X: Array, gamma: Array) -> Array:
    """You make each mean sum to 1. Its entries are separate coins, with no such constraint."""
    return normalised(gamma.T @ X, axis=-1)
