from collections.abc import Callable

import numpy as np
import sympy as sp

from checker.model import Array
from checker.proof import Proof, Sym, expectation, integral, normal
from exercises.prml.ch10.ex07_gaussian_factors import (
    MeanFactor,
    PrecisionFactor,
    update_q_mu,
    update_q_tau,
)
from exercises.prml.ch10.univariate_gaussian import Hyperparameters
from reference.prml.ch10.precision_densities import with_gamma_means
from reference.prml.ch10.univariate_gaussian import Posterior


@update_q_mu.derivation
def derive_q_mu(proof: Proof, given: Callable[..., Sym], x: Sym, E_tau: Sym) -> tuple[Sym, Sym]:
    model = Posterior.of_sample(proof, given, x)
    mu, tau, shape = proof.scalar("μ"), proof.scalar("τ", True), proof.scalar("a", True)
    mu_N, lam_N = map(proof.define, ("mu_N", "lam_N"), model.q_mu(E_tau))
    without_mu = sp.expand(model.log_joint(mu, tau) + tau * model.squares(mu) / 2)
    rest = proof.define("const", with_gamma_means(without_mu, tau, shape, shape / E_tau))

    averaged = expectation(model.log_joint(mu, tau), tau, "Gamma", shape, shape / E_tau)
    log_factor = rest - E_tau * model.squares(mu_N) / 2 - lam_N * (mu - mu_N) ** 2 / 2
    proof.claim("ln q(μ) is that of a Gaussian [10.25–10.27]", averaged, log_factor)
    proof.step("μ meets τ only in the squares", rest - E_tau * model.squares(mu) / 2)
    proof.step("complete the square in μ", log_factor)
    return mu_N, lam_N


@update_q_mu.solution
def q_mu(x: Array, prior: Hyperparameters, E_tau: float) -> MeanFactor:
    mu0, lam0, _, _ = prior
    count = lam0 + len(x)
    return MeanFactor((lam0 * mu0 + x.sum()) / count, count * E_tau)


@update_q_mu.slip
def prior_precision_not_scaled(x: Array, prior: Hyperparameters, E_tau: float) -> MeanFactor:
    """You take λ₀ for the prior's precision. That precision is itself a multiple of τ."""
    return q_mu(x, (prior[0], prior[1] / E_tau, *prior[2:]), E_tau)


@update_q_mu.slip
def variance_for_precision(x: Array, prior: Hyperparameters, E_tau: float) -> MeanFactor:
    """You return the variance of q(μ). lam_N is its precision."""
    mu_N, lam_N = q_mu(x, prior, E_tau)
    return MeanFactor(mu_N, 1 / lam_N)


@update_q_tau.derivation
def derive_q_tau(
    proof: Proof, given: Callable[..., Sym], x: Sym, mu_N: Sym, lam_N: Sym
) -> tuple[Sym, Sym]:
    model = Posterior.of_sample(proof, given, x)
    N, a0, b0 = model.N, model.a0, model.b0
    mu, tau = proof.scalar("μ"), proof.scalar("τ", True)
    a_N, b_N = map(proof.define, ("a_N", "b_N"), model.q_tau(mu_N, lam_N))
    gaussians = (sp.log(model.lam0) - (N + 1) * sp.log(2 * sp.pi)) / 2
    rest = proof.define("const", gaussians + a0 * sp.log(b0) - sp.loggamma(a0))

    q = normal(mu, mu_N, 1 / lam_N)
    log_factor = (a_N - 1) * sp.log(tau) - b_N * tau + rest
    proof.claim(
        "ln q(τ) is that of a Gamma density [10.28–10.30, corrected]",
        integral(q * model.log_joint(mu, tau), mu),
        log_factor,
    )
    without_mu = (a0 - 1 + N / 2 + sp.S.Half) * sp.log(tau) - b0 * tau + rest
    proof.step(
        "each point gives ½ ln τ, and p(μ | τ) gives the ½ ln τ that the book drops",
        without_mu - tau * integral(q * model.squares(mu), mu) / 2,
    )
    proof.step(
        "each square gains the variance of q(μ)",
        without_mu - tau * (model.squares(mu_N) + (N + model.lam0) / lam_N) / 2,
    )
    proof.step("read off the coefficients of ln τ and τ", log_factor)
    return a_N, b_N


@update_q_tau.solution
def q_tau(x: Array, prior: Hyperparameters, mu_N: float, lam_N: float) -> PrecisionFactor:
    mu0, lam0, a0, b0 = prior
    squares = np.sum((x - mu_N) ** 2) + lam0 * (mu_N - mu0) ** 2
    return PrecisionFactor(a0 + (len(x) + 1) / 2, b0 + (squares + (len(x) + lam0) / lam_N) / 2)


@update_q_tau.slip
def printed_shape(x: Array, prior: Hyperparameters, mu_N: float, lam_N: float) -> PrecisionFactor:
    """You follow [10.29] as printed, and the book is wrong there, as in [10.28]. Count every
    density whose normalising constant depends on τ."""
    return q_tau(x, prior, mu_N, lam_N)._replace(a_N=prior[2] + len(x) / 2)


@update_q_tau.slip
def mean_plugged_in(x: Array, prior: Hyperparameters, mu_N: float, lam_N: float) -> PrecisionFactor:
    """Your b_N puts μ at mu_N. The mean of a square also holds the variance of q(μ)."""
    return q_tau(x, prior, mu_N, np.inf)


@update_q_tau.slip
def spread_missing_from_the_prior(
    x: Array, prior: Hyperparameters, mu_N: float, lam_N: float
) -> PrecisionFactor:
    """You add the variance of q(μ) to the data's squares, but not to the square in p(μ | τ)."""
    a_N, b_N = q_tau(x, prior, mu_N, lam_N)
    return PrecisionFactor(a_N, b_N - prior[1] / lam_N / 2)
