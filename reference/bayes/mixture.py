from typing import Any

import numpy as np
import scipy
import sympy as sp

from checker.model import Array, matrices, positives, reals, vectors
from checker.proof import Proof, Sym, derivative, dot, entrywise, normal, ones, square, total
from exercises.bayes.mixture import (
    MeanConditional,
    bayes_mixture_log_joint,
    gibbs_label_conditional,
    gibbs_mean_conditional,
    gibbs_sigma_log_ratio,
    gibbs_weight_conditional,
    mixture_posterior_predictive,
    sample_bayes_mixture,
)
from exercises.bayes.mixture_model import MAX_SIGMA, PRIOR_MEAN, PRIOR_PRECISION, K, N
from reference.bayes.chains import collect
from reference.bayes.mixture_gibbs import (
    in_order_of_means,
    label_scores,
    mean_conditional,
    sigma_log_ratio,
    sweeps,
)
from reference.gaussians import log_univariate

_PRIOR_PRECISION = sp.Rational(1, 100)


def _log_likelihood(x: Sym, members: Sym, mu: Sym, sigma: Sym) -> Sym:
    """Of one component's points. `members` is 1 for those, and 0 for the rest."""
    return total(entrywise(lambda x, r: r * sp.log(normal(x, mu, sigma**2)), x, members))


def _given_members(given: Sym) -> Sym:
    return given("r", vectors(N), lambda z, k: (z == k).astype(float))


@bayes_mixture_log_joint.derivation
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


@bayes_mixture_log_joint.solution
def log_joint(x: Array, z: Array, pi: Array, mu: Array, sigma: Array, alpha: float) -> float:
    if sigma.max() > MAX_SIGMA:
        return -np.inf
    size = len(pi)
    constant = scipy.special.gammaln(size * alpha) - size * scipy.special.gammaln(alpha)
    weights = constant + (alpha - 1) * np.log(pi).sum() + np.log(pi[z]).sum()
    components = log_univariate(mu, PRIOR_MEAN, 1 / PRIOR_PRECISION).sum() - size * np.log(
        MAX_SIGMA
    )
    return float(weights + components + log_univariate(x, mu[z], sigma[z] ** 2).sum())


@bayes_mixture_log_joint.slip
def narrow_prior(x: Array, z: Array, pi: Array, mu: Array, sigma: Array, alpha: float) -> float:
    """Your means have the prior variance 0.01. That is their precision."""
    wrong, right = (log_univariate(mu, PRIOR_MEAN, PRIOR_PRECISION**p).sum() for p in (1, -1))
    return float(log_joint(x, z, pi, mu, sigma, alpha) + wrong - right)


@bayes_mixture_log_joint.slip
def labels_are_free(x: Array, z: Array, pi: Array, mu: Array, sigma: Array, alpha: float) -> float:
    """A factor is missing: the labels z are random too."""
    return float(log_joint(x, z, pi, mu, sigma, alpha) - np.log(pi[z]).sum())


@gibbs_label_conditional.derivation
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


@gibbs_label_conditional.solution
def label_probabilities(x_i: float, pi: Array, mu: Array, sigma: Array) -> Any:
    return scipy.special.softmax(label_scores(x_i, pi, mu, sigma))


@gibbs_label_conditional.slip
def weights_ignored(x_i: float, pi: Array, mu: Array, sigma: Array) -> Any:
    """You compare the densities alone. Some components are more likely beforehand."""
    return label_probabilities(x_i, np.ones_like(pi), mu, sigma)


@gibbs_label_conditional.slip
def heights_ignored(x_i: float, pi: Array, mu: Array, sigma: Array) -> Any:
    """You drop the Gaussians' normalisers, but they differ between the components."""
    return label_probabilities(x_i, pi * sigma, mu, sigma)


@gibbs_weight_conditional.derivation
def derive_weights(proof: Proof, given: Sym, alpha: Sym) -> Sym:
    Z = given("Z", matrices(N, K), lambda z, K: np.eye(K)[z])
    log_pi = proof.vector("ln π", Z.cols)
    counts = proof.define("c", alpha * ones(Z.cols) + Z.T * ones(Z.rows))
    dirichlet = dot(counts - ones(Z.cols), log_pi)
    terms = (alpha - 1) * total(log_pi) + total(Z * log_pi)
    proof.claim("the terms in π, with Z the one-hot labels, are a Dirichlet's", terms, dirichlet)
    proof.step("collect the coefficient of each ln πₖ", dirichlet)
    return counts


@gibbs_weight_conditional.solution
def weight_counts(z: Array, K: int, alpha: float) -> Array:
    return np.asarray(alpha + np.bincount(z, minlength=K))


@gibbs_weight_conditional.slip
def exponents_returned(z: Array, K: int, alpha: float) -> Array:
    """Those are the exponents of pi. How do a Dirichlet's parameters relate to them?"""
    return weight_counts(z, K, alpha - 1)


@gibbs_weight_conditional.slip
def prior_forgotten(z: Array, K: int, alpha: float) -> Array:
    """Those are the counts alone. The prior adds to them."""
    return weight_counts(z, K, 0.0)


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


@gibbs_mean_conditional.derivation
def derive_mean(proof: Proof, given: Sym, x: Sym, sigma_k: Sym) -> tuple[Sym, Sym]:
    return _derive_mean(proof, x, _given_members(given), sigma_k)


@gibbs_mean_conditional.solution
def component_mean(x: Array, z: Array, k: int, sigma_k: float) -> MeanConditional:
    own = x[z == k]
    return MeanConditional(*mean_conditional(len(own), own.sum(), sigma_k, PRIOR_PRECISION))


@gibbs_mean_conditional.slip
def prior_variance_for_precision(x: Array, z: Array, k: int, sigma_k: float) -> MeanConditional:
    """Your prior pulls far too hard. 0.01 is already a precision."""
    own = x[z == k]
    return MeanConditional(*mean_conditional(len(own), own.sum(), sigma_k, 1 / PRIOR_PRECISION))


@gibbs_mean_conditional.slip
def all_points_used(x: Array, z: Array, k: int, sigma_k: float) -> MeanConditional:
    """You use every point. Which factors of the joint hold mu[k]?"""
    return component_mean(x, np.full(len(x), k), k, sigma_k)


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


@gibbs_sigma_log_ratio.derivation
def derive_ratio(proof: Proof, given: Sym, x: Sym, mu_k: Sym, old: Sym, new: Sym) -> Sym:
    return _derive_ratio(proof, x, _given_members(given), mu_k, old, new)


@gibbs_sigma_log_ratio.solution
def log_ratio(x: Array, z: Array, k: int, mu_k: float, old: float, new: float) -> Any:
    offsets = x[z == k] - mu_k
    return (
        sigma_log_ratio(len(offsets), offsets @ offsets, old, new) if new < MAX_SIGMA else -np.inf
    )


@gibbs_sigma_log_ratio.slip
def normalisers_cancelled(x: Array, z: Array, k: int, mu_k: float, old: float, new: float) -> Any:
    """You keep only the exponents. A Gaussian's normaliser depends on sigma too."""
    return log_ratio(x, z, k, mu_k, old, new) - np.sum(z == k) * np.log(old / new)


@gibbs_sigma_log_ratio.slip
def bound_ignored(x: Array, z: Array, k: int, mu_k: float, old: float, new: float) -> Any:
    """The prior cancels only where it is positive. What is its density above 10?"""
    offsets = x[z == k] - mu_k
    return sigma_log_ratio(len(offsets), offsets @ offsets, old, new)


@sample_bayes_mixture.derivation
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


def unordered_draws(
    x: Array, K: int, alpha: float, prior_precision: float, n: int, rng: np.random.Generator
) -> Array:
    return collect(sweeps(x, K, alpha, prior_precision, rng), n, burn_in=60, thin=10)


@sample_bayes_mixture.solution
def gibbs(x: Array, K: int, alpha: float, n: int, rng: np.random.Generator) -> Array:
    return in_order_of_means(unordered_draws(x, K, alpha, PRIOR_PRECISION, n, rng))


@sample_bayes_mixture.slip
def precision_for_variance(
    x: Array, K: int, alpha: float, n: int, rng: np.random.Generator
) -> Array:
    """Your means hardly leave 170. The prior's 0.01 is a precision."""
    return in_order_of_means(unordered_draws(x, K, alpha, 1 / PRIOR_PRECISION, n, rng))


@sample_bayes_mixture.slip
def means_sorted_alone(x: Array, K: int, alpha: float, n: int, rng: np.random.Generator) -> Array:
    """You sort the means and leave pi and sigma behind. A component moves as a whole."""
    draws = unordered_draws(x, K, alpha, PRIOR_PRECISION, n, rng)
    draws[:, K : 2 * K].sort()
    return draws


@mixture_posterior_predictive.derivation(S=2, K=2)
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


@mixture_posterior_predictive.solution
def predictive(x_new: float, pi: Array, mu: Array, sigma: Array) -> float:
    return float(np.sum(pi * np.exp(log_univariate(x_new, mu, sigma**2))) / len(pi))


@mixture_posterior_predictive.slip
def components_unscaled(x_new: float, pi: Array, mu: Array, sigma: Array) -> float:
    """Your density has total mass K. Each component must be scaled by its share."""
    return predictive(x_new, np.ones_like(pi), mu, sigma)


@mixture_posterior_predictive.slip
def parameters_averaged(x_new: float, pi: Array, mu: Array, sigma: Array) -> float:
    """You average the draws and then take one density. That loses the posterior's uncertainty."""
    return predictive(x_new, *(rows.mean(axis=0, keepdims=True) for rows in (pi, mu, sigma)))
