import numpy as np

from checker.model import Array, positives
from checker.proof import Proof, Sym, dot, identity, integral, inv, normal, square, trace
from exercises.prml.ch06.ex21_gp_as_linear_regression import (
    Posterior,
    equivalent_kernel,
    weight_posterior_from_gp,
)
from exercises.prml.ch06.kernels import FeatureMap, KernelFunction
from reference.prml.ch06.kernels import two_points


@equivalent_kernel.derivation
def derive_kernel(proof: Proof, phi: Sym, alpha: Sym) -> Sym:
    x, y = two_points(proof)
    w = proof.vector("w", phi(x).rows)
    k = proof.define_function("k", lambda x, y: dot(phi(x), phi(y)) / alpha)
    moment = integral(dot(phi(x), w) * dot(phi(y), w) * normal(w, 0, 1 / alpha), w)
    proof.claim("y has mean 0, so its covariance is the mean of y(x)y(x′)", moment, k(x, y))
    proof.step("the mean of wwᵀ is I/alpha", trace(phi(y) * phi(x).T) / alpha)
    proof.step("the trace of an outer product is the inner product", k(x, y))
    return k


@equivalent_kernel.solution
def scaled_inner_product(phi: FeatureMap, alpha: float) -> KernelFunction:
    return lambda x, y: float(phi(x) @ phi(y) / alpha)


@equivalent_kernel.slip
def prior_left_out(phi: FeatureMap, alpha: float) -> KernelFunction:
    """Your kernel does not depend on alpha. A tighter prior on w should make y vary less."""
    return scaled_inner_product(phi, 1.0)


@equivalent_kernel.slip
def alpha_as_variance(phi: FeatureMap, alpha: float) -> KernelFunction:
    """You treat alpha as the variance of the weights. It is their precision."""
    return scaled_inner_product(phi, 1 / alpha)


@weight_posterior_from_gp.derivation
def derive_posterior(
    proof: Proof, given: Sym, Phi: Sym, C_inv: Sym, t: Sym, alpha: Sym
) -> tuple[Sym, Sym]:
    beta, one = given("beta", positives()), identity(Phi.cols)
    C = Phi * Phi.T / alpha + identity(Phi.rows) / beta
    proof.assume("C_inv inverts the covariance of the targets", C_inv, inv(C))
    m = proof.define("m", Phi.T * C_inv * t / alpha)
    S = proof.define("S", one / alpha - Phi.T * C_inv * Phi / alpha**2)

    phi = proof.vector("phi", Phi.cols)
    k = proof.define("k", Phi * phi / alpha)
    proof.claim("the process predicts the mean mᵀphi", dot(k, C_inv * t), dot(m, phi))
    proof.step("k is linear in phi", dot(m, phi))
    variance = square(phi) / alpha + 1 / beta - dot(k, C_inv * k)
    proof.claim("and the variance 1/β + phiᵀS phi", variance, 1 / beta + dot(phi, S * phi))
    proof.step("take out phi on both sides", 1 / beta + dot(phi, S * phi))

    posterior = inv(alpha * one + beta * Phi.T * Phi)
    proof.claim("S is the posterior covariance [3.54]", S, posterior)
    proof.step("write out C_inv", one / alpha - Phi.T * inv(C) * Phi / alpha**2)
    proof.step("Woodbury", posterior)
    proof.claim("m is the posterior mean [3.53]", m, beta * posterior * Phi.T * t)
    proof.step("write out C_inv", Phi.T * inv(C) * t / alpha)
    proof.step("(αI + βΦᵀΦ)Φᵀ = αβΦᵀC, so Φᵀ passes the inverse", beta * posterior * Phi.T * t)
    return m, S


@weight_posterior_from_gp.solution
def posterior(Phi: Array, C_inv: Array, t: Array, alpha: float) -> Posterior:
    gain = Phi.T @ C_inv / alpha
    return Posterior(gain @ t, (np.eye(Phi.shape[1]) - gain @ Phi) / alpha)


@weight_posterior_from_gp.slip
def one_alpha_too_few(Phi: Array, C_inv: Array, t: Array, alpha: float) -> Posterior:
    """The term that you subtract in S has the wrong power of alpha. The vector k occurs twice in
    the predictive variance."""
    S = (np.eye(Phi.shape[1]) - Phi.T @ C_inv @ Phi) / alpha
    return posterior(Phi, C_inv, t, alpha)._replace(S=S)


@weight_posterior_from_gp.slip
def correction_added(Phi: Array, C_inv: Array, t: Array, alpha: float) -> Posterior:
    """Your S is wider than the prior. Data can only narrow it."""
    m, S = posterior(Phi, C_inv, t, alpha)
    return Posterior(m, 2 * np.eye(len(m)) / alpha - S)


@weight_posterior_from_gp.slip
def mean_without_alpha(Phi: Array, C_inv: Array, t: Array, alpha: float) -> Posterior:
    """Your m is off by a factor. The vector k comes from the kernel, which depends on alpha."""
    return posterior(Phi, C_inv, t, alpha)._replace(m=Phi.T @ C_inv @ t)
