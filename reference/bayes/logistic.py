from typing import Any

import numpy as np
import scipy
import sympy as sp

from checker.model import Array
from checker.proof import (
    Proof,
    Sym,
    derivative,
    diag,
    dot,
    entrywise,
    identity,
    normal,
    square,
    total,
)
from exercises.bayes.logistic import (
    bayes_logistic_gradient,
    bayes_logistic_hessian,
    bayes_logistic_log_joint,
    sample_logistic_regression,
)
from reference.bayes.chains import independence_chain
from reference.bayes.regression import design, given_design, given_line_design
from reference.gaussians import log_univariate

_BURN_IN, _THIN = 100, 4
_DEGREES = 5


def _sigmoid(z: Sym) -> Sym:
    return sp.exp(z) / (1 + sp.exp(z))


def _derive_joint(proof: Proof, Phi: Sym, w: Sym, y: Sym, lam: Sym) -> Sym:
    def bernoulli(z: Sym, label: Sym) -> Sym:
        return label * sp.log(_sigmoid(z)) + (1 - label) * sp.log(1 - _sigmoid(z))

    likelihood = dot(y, Phi * w) - total(entrywise(lambda z: sp.log(1 + sp.exp(z)), Phi * w))
    log_prior = sp.log(normal(w, 0, 1 / lam))
    written_out = (w.rows * sp.log(lam / (2 * sp.pi)) - lam * square(w)) / 2
    joint = proof.define("ln p", likelihood + written_out)
    proof.claim("the log joint", total(entrywise(bernoulli, Phi * w, y)) + log_prior, joint)
    proof.step("ln p − ln(1 − p) is the log odds, Φw", likelihood + log_prior)
    proof.step("write out the prior", joint)
    return joint


def _derive_gradient(proof: Proof, Phi: Sym, w: Sym, y: Sym, lam: Sym) -> Sym:
    joint, h = _derive_joint(proof, Phi, w, y, lam), proof.vector("h", w.rows)
    p = proof.define("p", entrywise(_sigmoid, Phi * w))
    g = proof.define("g", Phi.T * (y - p) - lam * w)
    proof.claim("the slope along any h", derivative(joint, w, along=h), dot(h, g))
    by_terms = dot(y, Phi * h) - dot(p, Phi * h) - lam * dot(w, h)
    proof.step("the slope of ln(1 + eᶻ) is the logistic function", by_terms)
    proof.step("factor out h", dot(h, g))
    return g


@bayes_logistic_log_joint.derivation
def derive_joint(proof: Proof, given: Sym, w: Sym, y: Sym, lam: Sym) -> Sym:
    return _derive_joint(proof, given_design(given), w, y, lam)


def log_joint(w: Array, X: Array, y: Array, lam: float) -> Any:
    """w may have a row for each of many points."""
    z = w @ design(X).T
    log_prior = log_univariate(w, 0, 1 / lam).sum(axis=-1)
    return z @ y - np.logaddexp(0, z).sum(axis=-1) + log_prior


bayes_logistic_log_joint.solution(log_joint)


@bayes_logistic_log_joint.slip
def variance_in_the_joint(w: Array, X: Array, y: Array, lam: float) -> Any:
    """You treat lam as a variance. It is a precision."""
    return log_joint(w, X, y, 1 / lam)


@bayes_logistic_log_joint.slip
def constant_dropped(w: Array, X: Array, y: Array, lam: float) -> Any:
    """The prior's normalising constant is missing."""
    return log_joint(w, X, y, lam) - len(w) * np.log(lam / (2 * np.pi)) / 2


@bayes_logistic_log_joint.slip
def probabilities_first(w: Array, X: Array, y: Array, lam: float) -> Any:
    """For extreme log odds your p rounds to 0 or 1. Get ln p without computing p."""
    p = scipy.special.expit(design(X) @ w)
    return y @ np.log(p) + (1 - y) @ np.log(1 - p) + log_joint(w, X[:0], y[:0], lam)


@bayes_logistic_gradient.derivation
def derive_gradient(proof: Proof, given: Sym, w: Sym, y: Sym, lam: Sym) -> Sym:
    return _derive_gradient(proof, given_design(given), w, y, lam)


@bayes_logistic_gradient.solution
def slope(w: Array, X: Array, y: Array, lam: float) -> Array:
    Phi = design(X)
    return np.asarray(Phi.T @ (y - scipy.special.expit(Phi @ w)) - lam * w)


@bayes_logistic_gradient.slip
def gradient_of_the_loss(w: Array, X: Array, y: Array, lam: float) -> Array:
    """That is the gradient of a loss, which is minimised. Check the sign."""
    return -slope(w, X, y, lam)


@bayes_logistic_gradient.slip
def no_prior_in_the_gradient(w: Array, X: Array, y: Array, lam: float) -> Array:
    """That is the likelihood's gradient. The prior pulls on w too."""
    return slope(w, X, y, 0.0)


@bayes_logistic_hessian.derivation
def derive_hessian(proof: Proof, given: Sym, w: Sym, y: Sym, lam: Sym) -> Sym:
    Phi = given_design(given)
    g = _derive_gradient(proof, Phi, w, y, lam)
    h, k = proof.vector("h", w.rows), proof.vector("k", w.rows)
    R = diag(entrywise(lambda z: _sigmoid(z) * (1 - _sigmoid(z)), Phi * w))
    H = proof.define("H", -Phi.T * R * Phi - lam * identity(w.rows))
    proof.claim(
        "the change of that slope along k", derivative(dot(h, g), w, along=k), dot(h, H * k)
    )
    by_terms = -dot(Phi * h, R * Phi * k) - lam * dot(h, k)
    proof.step("the slope of the logistic function is p(1 − p)", by_terms)
    proof.step("factor out h and k", dot(h, H * k))
    return H


@bayes_logistic_hessian.solution
def curvature(w: Array, X: Array, y: Array, lam: float) -> Array:
    Phi = design(X)
    p = scipy.special.expit(Phi @ w)
    return np.asarray(-(Phi.T * p * (1 - p)) @ Phi - lam * np.eye(len(w)))


@bayes_logistic_hessian.slip
def hessian_of_the_loss(w: Array, X: Array, y: Array, lam: float) -> Array:
    """Your matrix is positive definite, but the log posterior curves downwards."""
    return -curvature(w, X, y, lam)


@bayes_logistic_hessian.slip
def prior_in_every_entry(w: Array, X: Array, y: Array, lam: float) -> Array:
    """You subtract lam from every entry. Does the prior tie one weight to another?"""
    return curvature(w, X, y, 0.0) - lam


@sample_logistic_regression.derivation
def derive_sampler(proof: Proof, given: Sym, implements: Sym, y: Sym, lam: Sym) -> None:
    Phi = given_line_design(given)
    joint = _derive_joint(proof, Phi, proof.vector("w", Phi.cols), y, lam)
    implements(joint, lambda w, x, y, lam: log_joint(w.ravel(), x, y, lam))

    p, q, p_new, q_new = (proof.scalar(name, positive=True) for name in ("p", "q", "p′", "q′"))
    gain = proof.define("gain", sp.log(p_new / q_new) - sp.log(p / q))
    proof.claim(
        "detailed balance, for densities p and proposal densities q: where the log weight falls, "
        "accept a move with probability exp(gain), and its reverse always",
        sp.log(p * q_new) + gain,
        sp.log(p_new * q),
    )
    proof.step("in logarithms, p and q′ cancel", sp.log(p_new * q))


def _mode(x: Array, y: Array, lam: float) -> Any:
    return scipy.optimize.minimize(lambda w: -log_joint(w, x, y, lam), np.zeros(2), tol=1e-2).x


@sample_logistic_regression.solution
def metropolis_hastings(x: Array, y: Array, lam: float, n: int, rng: np.random.Generator) -> Array:
    # The log likelihood is concave, so the posterior is no wider than the prior. A Student's t of
    # that width covers its tails, and the chain cannot stick out there.
    proposal = scipy.stats.multivariate_t(_mode(x, y, lam), np.eye(2) / lam, df=_DEGREES)
    proposals = proposal.rvs(_BURN_IN + _THIN * n, random_state=rng)
    log_weights = log_joint(proposals, x, y, lam) - proposal.logpdf(proposals)
    return independence_chain(proposals, log_weights, rng)[_BURN_IN::_THIN]


@sample_logistic_regression.slip
def precision_for_variance(
    x: Array, y: Array, lam: float, n: int, rng: np.random.Generator
) -> Array:
    """Your prior has the variance lam. That is its precision."""
    return metropolis_hastings(x, y, 1 / lam, n, rng)


@sample_logistic_regression.slip
def laplace_alone(x: Array, y: Array, lam: float, n: int, rng: np.random.Generator) -> Array:
    """Your draws follow a Gaussian at the posterior's mode. With so few points it is skewed."""
    mode = _mode(x, y, lam)
    return rng.multivariate_normal(mode, np.linalg.inv(-curvature(mode, x, y, lam)), n)


@sample_logistic_regression.slip
def labels_swapped(x: Array, y: Array, lam: float, n: int, rng: np.random.Generator) -> Array:
    """Your weights have the wrong sign: large log odds should make a 1 likely."""
    return metropolis_hastings(x, 1 - y, lam, n, rng)
