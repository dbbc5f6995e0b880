from collections.abc import Callable

import numpy as np

from checker.model import Array, covariances
from checker.proof import Proof, Sym, normal
from exercises.mml.ch06.ex12_affine_gaussian import (
    E,
    affine_likelihood,
    affine_marginal,
    affine_posterior,
    chain_marginal,
)
from exercises.mml.ch06.linear_gaussians import Gaussian
from reference.mml.ch06.linear_gaussians import Link, condition, conditioned, marginalise, pushed


@affine_likelihood.derivation
def derive_likelihood(proof: Proof, x: Sym, A: Sym, b: Sym, Q: Sym) -> tuple[Sym, Sym]:
    y = proof.vector("y", b.rows)
    mean, cov = proof.define("mean", A * x + b), proof.define("cov", Q)
    noise = normal(y - A * x - b, 0, Q)
    proof.claim("y is as likely as the noise that leads to it", noise, normal(y, mean, cov))
    proof.step("a Gaussian depends only on the offset from its mean", normal(y, mean, cov))
    return mean, cov


@affine_likelihood.solution
def likelihood(x: Array, A: Array, b: Array, Q: Array) -> Gaussian:
    return Gaussian(A @ x + b, Q)


@affine_likelihood.slip
def unshifted(x: Array, A: Array, b: Array, Q: Array) -> Gaussian:
    """Your mean does not depend on b."""
    return Gaussian(A @ x, Q)


@affine_likelihood.slip
def x_still_random(x: Array, A: Array, b: Array, Q: Array) -> Gaussian:
    """Your cov includes a spread that comes from x. Here x is known."""
    return Gaussian(A @ x + b, A @ A.T + Q)


@affine_marginal.derivation
def derive_marginal(proof: Proof, mu: Sym, Sigma: Sym, A: Sym, b: Sym, Q: Sym) -> tuple[Sym, Sym]:
    x, y = proof.vector("x", mu.rows), proof.vector("y", b.rows)
    return marginalise(proof, Link(x, mu, Sigma, y, A, Q, b))


@affine_marginal.solution
def marginal(mu: Array, Sigma: Array, A: Array, b: Array, Q: Array) -> Gaussian:
    return pushed(Gaussian(mu, Sigma), A, Q, b)


@affine_marginal.slip
def offset_forgotten(mu: Array, Sigma: Array, A: Array, b: Array, Q: Array) -> Gaussian:
    """Your mean does not depend on b."""
    return marginal(mu, Sigma, A, 0 * b, Q)


@affine_marginal.slip
def transposed_map(mu: Array, Sigma: Array, A: Array, b: Array, Q: Array) -> Gaussian:
    """Your transpose is on the wrong side of Sigma. What shape must cov have if A is not square?"""
    return Gaussian(A @ mu + b, A.T @ Sigma @ A + Q)


@affine_marginal.slip
def noise_forgotten(mu: Array, Sigma: Array, A: Array, b: Array, Q: Array) -> Gaussian:
    """That is the distribution of Ax + b. What does w add?"""
    return marginal(mu, Sigma, A, b, 0 * Q)


@chain_marginal.derivation
def derive_chain(
    proof: Proof,
    given: Callable[..., Sym],
    mu: Sym,
    Sigma: Sym,
    A: Sym,
    b: Sym,
    Q: Sym,
    C: Sym,
    R: Sym,
) -> tuple[Sym, Sym]:
    m = proof.define("E[y]", A * mu + b)
    S = given("V[y]", covariances(E), lambda mu, Sigma, A, b, Q: marginal(mu, Sigma, A, b, Q).cov)
    proof.assume("derived for affine_marginal", S, A * Sigma * A.T + Q)
    y, z = proof.vector("y", b.rows), proof.vector("z", C.rows)
    return marginalise(proof, Link(y, m, S, z, C, R))


@chain_marginal.solution
def chained(mu: Array, Sigma: Array, A: Array, b: Array, Q: Array, C: Array, R: Array) -> Gaussian:
    return pushed(marginal(mu, Sigma, A, b, Q), C, R)


@chain_marginal.slip
def offset_lost(
    mu: Array, Sigma: Array, A: Array, b: Array, Q: Array, C: Array, R: Array
) -> Gaussian:
    """Your mean does not depend on b, though b is part of y."""
    return chained(mu, Sigma, A, 0 * b, Q, C, R)


@chain_marginal.slip
def first_noise_lost(
    mu: Array, Sigma: Array, A: Array, b: Array, Q: Array, C: Array, R: Array
) -> Gaussian:
    """Your cov does not depend on Q. The noise in y passes through C like the rest of y."""
    return chained(mu, Sigma, A, b, 0 * Q, C, R)


@affine_posterior.derivation
def derive_posterior(
    proof: Proof, mu: Sym, Sigma: Sym, A: Sym, b: Sym, Q: Sym, y: Sym
) -> tuple[Sym, Sym]:
    return condition(proof, Link(proof.vector("x", mu.rows), mu, Sigma, y, A, Q, b))


@affine_posterior.solution
def posterior(mu: Array, Sigma: Array, A: Array, b: Array, Q: Array, y: Array) -> Gaussian:
    return conditioned(Gaussian(mu, Sigma), A, Q, y - b)


@affine_posterior.slip
def offset_not_removed(mu: Array, Sigma: Array, A: Array, b: Array, Q: Array, y: Array) -> Gaussian:
    """You compare y with A·mu. Is that the value of y that you expected?"""
    return posterior(mu, Sigma, A, 0 * b, Q, y)


@affine_posterior.slip
def precision_for_covariance(
    mu: Array, Sigma: Array, A: Array, b: Array, Q: Array, y: Array
) -> Gaussian:
    """Your cov is the posterior's precision."""
    mean, cov = posterior(mu, Sigma, A, b, Q, y)
    return Gaussian(mean, np.linalg.inv(cov))


@affine_posterior.slip
def prior_spread_kept(mu: Array, Sigma: Array, A: Array, b: Array, Q: Array, y: Array) -> Gaussian:
    """Your cov is the prior's. A measurement should leave you surer of x."""
    return posterior(mu, Sigma, A, b, Q, y)._replace(cov=Sigma)
