import numpy as np
import sympy as sp

from checker.model import Array
from checker.proof import (
    Proof,
    Sym,
    det,
    diag,
    dot,
    entrywise,
    identity,
    inv,
    normal,
    square,
    total,
)
from exercises.prml.ch07.ex11_linear_gaussian import (
    LinearGaussian,
    Marginal,
    as_linear_gaussian,
    target_marginal,
)
from reference.prml.ch07.rvm import Regression, marginal_covariance, posterior


@as_linear_gaussian.derivation
def derive_match(proof: Proof, Phi: Sym, alpha: Sym, beta: Sym) -> tuple[Sym, ...]:
    N, M = Phi.shape
    w, t = proof.vector("w", M), proof.vector("t", N)
    mu, Lambda = proof.define("mu", sp.ZeroMatrix(M, 1)), proof.define("Lambda", diag(alpha))
    G, h = proof.define("G", Phi), proof.define("h", sp.ZeroMatrix(N, 1))
    R = proof.define("R", beta * identity(N))

    def log_factor(x: Sym, precision: Sym) -> Sym:
        return (sp.log(precision) - sp.log(2 * sp.pi) - precision * x**2) / 2

    prior = sp.log(normal(w, mu, inv(Lambda)))
    proof.claim(
        "the prior [7.80] is the rule's p(x)", total(entrywise(log_factor, w, alpha)), prior
    )
    volume = sp.log(det(Lambda)) - M * sp.log(2 * sp.pi)
    proof.step("independent weights have a diagonal precision", (volume - dot(w, Lambda * w)) / 2)
    proof.step("recognise the density", prior)

    likelihood = sp.log(normal(t, G * w + h, inv(R)))
    factors = entrywise(lambda error: log_factor(error, beta), t - Phi * w)
    proof.claim("the likelihood [7.79] is the rule's p(y | x)", total(factors), likelihood)
    proof.step(
        "sum over the points", (N * sp.log(beta / (2 * sp.pi)) - beta * square(t - Phi * w)) / 2
    )
    proof.step("recognise the density", likelihood)
    return mu, Lambda, G, h, R


@as_linear_gaussian.solution
def matched(Phi: Array, alpha: Array, beta: float) -> LinearGaussian:
    N, M = Phi.shape
    return LinearGaussian(np.zeros(M), np.diag(alpha), Phi, np.zeros(N), beta * np.eye(N))


@as_linear_gaussian.slip
def prior_covariance(Phi: Array, alpha: Array, beta: float) -> LinearGaussian:
    """Your Lambda is the prior's covariance. In the rule, Λ appears inverted."""
    return matched(Phi, 1 / alpha, beta)


@as_linear_gaussian.slip
def noise_covariance(Phi: Array, alpha: Array, beta: float) -> LinearGaussian:
    """Your R is the noise's covariance. In the rule, R appears inverted."""
    return matched(Phi, alpha, 1 / beta)


@as_linear_gaussian.slip
def design_transposed(Phi: Array, alpha: Array, beta: float) -> LinearGaussian:
    """Your G is transposed. It must take M weights to N targets."""
    return matched(Phi, alpha, beta)._replace(G=Phi.T)


@target_marginal.derivation
def derive_marginal(proof: Proof, Phi: Sym, alpha: Sym, beta: Sym) -> tuple[Sym, Sym]:
    mu, Lambda, G, h, R = derive_match(proof, Phi, alpha, beta)
    t = proof.vector("t", Phi.rows)
    model = Regression(proof, Phi, t, alpha, beta)
    mean = proof.define("mean", sp.ZeroMatrix(*t.shape))
    by_rule = sp.log(normal(t, G * mu + h, inv(R) + G * inv(Lambda) * G.T))
    marginal = sp.log(normal(t, mean, model.C))
    proof.claim("the rule's p(y) [2.115]", by_rule, marginal)
    proof.step("substitute all five", marginal)
    # The rule is not taken on trust: completing the square gives the same density.
    model.derive_factorisation()
    model.derive_marginal()
    return mean, model.C


@target_marginal.solution
def marginal(Phi: Array, alpha: Array, beta: float) -> Marginal:
    return Marginal(np.zeros(len(Phi)), marginal_covariance(Phi, alpha, beta))


@target_marginal.slip
def alpha_as_variance(Phi: Array, alpha: Array, beta: float) -> Marginal:
    """Your C grows with α. A larger prior precision should make the targets vary less."""
    return marginal(Phi, 1 / alpha, beta)


@target_marginal.slip
def beta_as_variance(Phi: Array, alpha: Array, beta: float) -> Marginal:
    """Your C grows with β, which is the precision of the noise and not its variance."""
    return marginal(Phi, alpha, 1 / beta)


@target_marginal.slip
def noise_left_out(Phi: Array, alpha: Array, beta: float) -> Marginal:
    """Your C is the covariance of Φw. The targets also scatter round that."""
    return marginal(Phi, alpha, np.inf)


@target_marginal.slip
def posterior_for_prior(Phi: Array, alpha: Array, beta: float) -> Marginal:
    """You average over the posterior of w. The marginal of t comes before any target is seen."""
    mean = np.zeros(len(Phi))
    _, Sigma = posterior(Phi, mean, alpha, beta)
    return Marginal(mean, np.eye(len(Phi)) / beta + Phi @ Sigma @ Phi.T)
