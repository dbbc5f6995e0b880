from collections.abc import Callable

import sympy as sp

from checker.proof import Proof, Sym
from exercises.prml.ch10.ex08_precision_limits import Limits, tau_limits
from exercises.prml.ch10.univariate_gaussian import Hyperparameters
from reference.prml.ch10.univariate_gaussian import Posterior, prior_symbols


@tau_limits.derivation
def derive(proof: Proof, given: Callable[..., Sym], xbar: Sym, s2: Sym) -> tuple[Sym, Sym]:
    N = proof.scalar("N", positive=True)
    model = Posterior(proof, N, xbar, s2, *prior_symbols(given))
    E_tau = model.derive_fixed_point()
    a_N, b_N = model.q_tau(*model.q_mu(E_tau))

    pull = model.lam0 * (xbar - model.mu0) ** 2 / (model.lam0 + N)
    per_point = (1 + 2 * model.a0 / N) / (s2 + pull + 2 * model.b0 / N)
    proof.lemma("E[τ] at the fixed point", E_tau)
    proof.step("divide above and below by N/2", per_point)
    mean = proof.define("mean", 1 / s2)
    proof.claim("it tends to the maximum-likelihood precision", sp.Limit(per_point, N, sp.oo), mean)
    proof.step("every term of the prior is of order 1/N", mean)

    proof.lemma("N·var[τ], for a Gamma density", N * a_N / b_N**2)
    proof.step("a_N/b_N is E[τ]", E_tau**2 * N / a_N)
    scaled_variance = proof.define("scaled_variance", 2 / s2**2)
    proof.claim(
        "it has a finite limit, so var[τ] → 0",
        sp.Limit(per_point**2 * N / a_N, N, sp.oo),
        scaled_variance,
    )
    proof.step("N/a_N tends to 2", 2 * mean**2)
    proof.step("substitute the mean", scaled_variance)
    return mean, scaled_variance


@tau_limits.solution
def solve(xbar: float, s2: float, prior: Hyperparameters) -> Limits:
    return Limits(1 / s2, 2 / s2**2)


@tau_limits.slip
def variance_for_precision(xbar: float, s2: float, prior: Hyperparameters) -> Limits:
    """Your τ settles at the sample variance, but τ is a precision."""
    return solve(xbar, 1 / s2, prior)


@tau_limits.slip
def shape_grows_like_n(xbar: float, s2: float, prior: Hyperparameters) -> Limits:
    """Your scaled variance is too small by a constant factor. How fast does a_N grow with N?"""
    return Limits(1 / s2, 1 / s2**2)


@tau_limits.slip
def rate_not_squared(xbar: float, s2: float, prior: Hyperparameters) -> Limits:
    """Check the units of your scaled variance: they should be those of τ²."""
    return Limits(1 / s2, 2 / s2)


@tau_limits.slip
def prior_survives(xbar: float, s2: float, prior: Hyperparameters) -> Limits:
    """Your limits still depend on the prior. Does its term in b_N really grow with N?"""
    return solve(xbar, s2 + prior[1] * (xbar - prior[0]) ** 2, prior)
