"""The Bayesian mixture's joint density, conditionals and predictive density, derived."""

import numpy as np
import sympy as sp

from checker.model import matrices, positives, reals, vectors
from checker.proof import Proof, Sym, derivative, dot, entrywise, normal, ones, square, total
from exercises.bayes.mixture_model import PRIOR_MEAN, PRIOR_PRECISION, K, N
from reference.bayes.mixture_gibbs import mean_conditional, sigma_log_ratio

_PRIOR_PRECISION = sp.Rational(1, 100)


def _log_likelihood(x: Sym, members: Sym, mu: Sym, sigma: Sym) -> Sym:
    """Of one component's points. `members` is 1 for those, and 0 for the rest."""
    return total(entrywise(lambda x, r: r * sp.log(normal(x, mu, sigma**2)), x, members))


def _given_members(given: Sym) -> Sym:
    return given("r", vectors(N), lambda z, k: (z == k).astype(float))


def derive_joint(proof: Proof, given: Sym, x: Sym, pi: Sym, mu: Sym, sigma: Sym, alpha: Sym) -> Sym:
    Z, size = given("Z", matrices(N, K), lambda z, pi: np.eye(len(pi))[z]), pi.rows
    log_pi = entrywise(sp.log, pi)
    constant = sp.loggamma(size * alpha) - size * sp.loggamma(alpha) - size * sp.log(10)
    weights = constant + (alpha - 1) * total(log_pi) + total(Z * log_pi)
    means = total(entrywise(lambda m: sp.log(normal(m, 170, 100)), mu))
    points = total(entrywise(lambda x, m, s: sp.log(normal(x, m, s**2)), x, Z * mu, Z * sigma))
    misfit = total(
        entrywise(lambda x, m, s: ((x - m) / s) ** 2 / 2 + sp.log(s), x, Z * mu, Z * sigma)
    )
    collected = constant + dot((alpha - 1) * ones(size) + Z.T * ones(x.rows), log_pi)
    normalisers = size * sp.log(10) + (size + x.rows) * sp.log(2 * sp.pi) / 2
    joint = proof.define(
        "ln p", collected - square(mu - 170 * ones(size)) / 200 - misfit - normalisers
    )
    proof.claim("the five factors, with Z the one-hot labels", weights + means + points, joint)
    proof.step("collect the powers of π", collected + means + points)
    proof.step("write out the Gaussians", joint)
    return joint


def derive_label(proof: Proof, x_i: Sym, pi: Sym, mu: Sym, sigma: Sym) -> Sym:
    kernel = entrywise(lambda p, m, s: p / s * sp.exp(-(((x_i - m) / s) ** 2) / 2), pi, mu, sigma)
    r = proof.define("r", kernel / total(kernel))
    rest = proof.scalar("rest", positive=True)

    def joint(p: Sym, m: Sym, s: Sym) -> Sym:
        return rest * p * sp.exp(-((x_i - m) ** 2) / (2 * s**2)) / (sp.sqrt(2 * sp.pi) * s)

    joints = entrywise(joint, pi, mu, sigma)
    proof.claim("the joint at each label, over its sum", joints / total(joints), r)
    proof.step("the factors that do not hold this label cancel", r)
    return r


def derive_weights(proof: Proof, given: Sym, alpha: Sym) -> Sym:
    Z = given("Z", matrices(N, K), lambda z, K: np.eye(K)[z])
    log_pi = proof.vector("ln π", Z.cols)
    counts = proof.define("c", alpha * ones(Z.cols) + Z.T * ones(Z.rows))
    dirichlet = dot(counts - ones(Z.cols), log_pi)
    terms = (alpha - 1) * total(log_pi) + total(Z * log_pi)
    proof.claim("the terms in π, with Z the one-hot labels, are a Dirichlet's", terms, dirichlet)
    proof.step("collect the coefficient of each ln πₖ", dirichlet)
    return counts


def _derive_mean(proof: Proof, x: Sym, members: Sym, sigma: Sym) -> tuple[Sym, Sym]:
    mu = proof.scalar("μ")
    precision = proof.define("precision", _PRIOR_PRECISION + total(members) / sigma**2)
    pull = 170 * _PRIOR_PRECISION + dot(members, x) / sigma**2
    mean = proof.define("mean", pull / precision)
    joint = sp.log(normal(mu, 170, 100)) + _log_likelihood(x, members, mu, sigma)
    gaussian = precision * (mean - mu)
    proof.claim("in μₖ, the log joint has a log Gaussian's slope", derivative(joint, mu), gaussian)
    slope = (170 - mu) / 100 + (dot(members, x) - mu * total(members)) / sigma**2
    proof.step("differentiate, with r marking the component's points", slope)
    proof.step("collect μ", gaussian)
    return mean, precision


def derive_mean(proof: Proof, given: Sym, x: Sym, sigma_k: Sym) -> tuple[Sym, Sym]:
    return _derive_mean(proof, x, _given_members(given), sigma_k)


def _derive_ratio(proof: Proof, x: Sym, members: Sym, mu: Sym, old: Sym, new: Sym) -> Sym:
    squares = total(entrywise(lambda x, r: r * (x - mu) ** 2, x, members))
    ratio = proof.define(
        "ratio", total(members) * sp.log(old / new) + squares * (old**-2 - new**-2) / 2
    )
    change = _log_likelihood(x, members, mu, new) - _log_likelihood(x, members, mu, old)
    proof.claim(
        "in (0, 10) the prior is flat, and only the points marked by r count", change, ratio
    )
    proof.step("write out the Gaussians", ratio)
    return ratio


def derive_ratio(proof: Proof, given: Sym, x: Sym, mu_k: Sym, old: Sym, new: Sym) -> Sym:
    return _derive_ratio(proof, x, _given_members(given), mu_k, old, new)


def derive_sweep(proof: Proof, given: Sym, implements: Sym, x: Sym) -> None:
    members = given("r", vectors(N), lambda x: (x > PRIOR_MEAN).astype(float))
    old = given("old", positives(), lambda x: x.std() / 2)
    mean, precision = _derive_mean(proof, x, members, old)
    implements(mean, lambda x, r, old: mean_conditional(r.sum(), r @ x, old, PRIOR_PRECISION)[0])
    implements(
        precision, lambda x, r, old: mean_conditional(r.sum(), r @ x, old, PRIOR_PRECISION)[1]
    )
    mu, new = proof.scalar("mu"), proof.scalar("new", positive=True)
    implements(
        _derive_ratio(proof, x, members, mu, old, new),
        lambda x, r, mu, old, new: sigma_log_ratio(r.sum(), r @ (x - mu) ** 2, old, new),
    )


def derive_predictive(proof: Proof, given: Sym, pi: Sym, mu: Sym, sigma: Sym) -> Sym:
    x_new = given("x_new", reals(), value=lambda mu: mu.mean() + 1)
    components = [*zip(pi, mu, sigma, strict=True)]
    predictive = proof.define_function(
        "p", lambda at: sum(p * normal(at, m, s**2) for p, m, s in components) / pi.rows
    )
    density = predictive(x_new)
    below = (p * (1 + sp.erf((x_new - m) / (s * sp.sqrt(2)))) / 2 for p, m, s in components)
    proof.claim(
        "pick a draw, then a label, then a point: the slope of the chance that it is below x_new",
        derivative(sum(below) / pi.rows, x_new),
        density,
    )
    proof.step("the slope of each Gaussian's distribution function is its density", density)
    return predictive
