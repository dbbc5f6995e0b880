"""The Gaussian mixture: its E step and M step, computed and derived."""

import numpy as np
import sympy as sp

from checker.model import Array
from checker.proof import Proof, Sym, derivative, det, dot, inv, total, trace
from reference.expressions import centred, scatter
from reference.gaussians import log_densities, scatters
from reference.prml.ch09.mixtures import log_normalised


def log_responsibilities(X: Array, pi: Array, mu: Array, Sigma: Array) -> Array:
    return log_normalised(np.log(pi) + log_densities(X, mu, Sigma))


def weighted_covariances(X: Array, gamma: Array, mu: Array) -> Array:
    return np.asarray(scatters(X, gamma, mu) / gamma.sum(axis=0)[:, None, None])


def pulls(X: Array, gamma: Array, mu: Array) -> Array:
    """∑_n γ_nk (x_n − μ_k) for each k."""
    return np.asarray(np.einsum("nk,nki->ki", gamma, X[:, None] - mu))


def mean_gradients(X: Array, gamma: Array, mu: Array, Sigma: Array) -> Array:
    return np.asarray(np.linalg.solve(Sigma, pulls(X, gamma, mu)[:, :, None])[:, :, 0])


def gaussian_fit(count: Sym, spread: Sym, cov: Sym) -> Sym:
    """A weighted sum of ln N, from the weights' sum and the scatter, less its term in 2π."""
    return -(count * sp.log(det(cov)) + trace(inv(cov) * spread)) / 2


def derive_mean_gradient(proof: Proof, X: Sym, weights: Sym, mean: Sym, cov: Sym, k: int) -> Sym:
    """Begins a chain at the slope of Q in a component's mean, along h, and returns the gradient."""
    h = proof.vector("h", X.cols)
    fit = gaussian_fit(total(weights), scatter(X, weights, mean), cov)
    gradient = proof.define(f"gradient_{k}", inv(cov) * centred(X, mean).T * weights)
    title = f"the slope of Q along h in the mean of component {k}"
    proof.claim(title, derivative(fit, mean, along=h), dot(h, gradient))
    one_side = h * weights.T * centred(X, mean)
    proof.step("the product rule, in the scatter", trace(inv(cov) * (one_side + one_side.T)) / 2)
    proof.step("the covariance is symmetric, so the two halves are equal", dot(h, gradient))
    return gradient


def derive_mean(proof: Proof, X: Sym, weights: Sym, k: int) -> Sym:
    m, S = proof.vector("m", X.cols), proof.covariance("S", X.cols)
    gradient, count = derive_mean_gradient(proof, X, weights, m, S, k), total(weights)
    mean = proof.define(f"mu_{k}", X.T * weights / count)
    restoring = count * inv(S) * (mean - m)
    proof.claim(f"whatever the covariance S, it vanishes only at m = mu_{k}", gradient, restoring)
    proof.step("split the sum over the points", inv(S) * (X.T * weights - count * m))
    proof.step("take out the sum of the weights", restoring)
    return mean


def derive_covariance(proof: Proof, suffix: str, count: Sym, spread: Sym) -> Sym:
    S, H = (proof.covariance(letter, spread.rows) for letter in "SH")
    C = proof.define(f"scatter{suffix}", spread)
    cov = proof.define(f"Sigma{suffix}", C / count)
    slope = count * trace(inv(S) * (cov - S) * inv(S) * H) / 2
    title = f"the slope of Q in the covariance S vanishes along every H only at S = {cov.name}"
    proof.claim(title, derivative(gaussian_fit(count, C, S), S, along=H), slope)
    both = trace(inv(S) * H * inv(S) * C) - count * trace(inv(S) * H)
    proof.step("d ln|S| = tr(S⁻¹H), and dS⁻¹ = −S⁻¹HS⁻¹", both / 2)
    proof.step("rotate the traces, and collect", slope)
    return cov
