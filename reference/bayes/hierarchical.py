from collections.abc import Callable
from typing import Any

import numpy as np
import scipy
import sympy as sp

from checker.model import Array, probabilities, vectors
from checker.proof import Proof, Sym, derivative, entrywise, total
from exercises.bayes.hierarchical import (
    BetaShapes,
    M,
    beta_from_mode,
    hierarchical_log_joint,
    hierarchical_log_marginal,
    sample_hierarchical,
)
from reference.bayes.chains import independence_chain

_BURN_IN, _THIN = 200, 5


def _beta(t: Sym, a: Sym, b: Sym) -> Sym:
    return t ** (a - 1) * (1 - t) ** (b - 1) / _beta_function(a, b)


def _beta_function(a: Sym, b: Sym) -> Sym:
    return sp.gamma(a) * sp.gamma(b) / sp.gamma(a + b)


def _binomial(y: Sym, trials: Sym, t: Sym) -> Sym:
    return sp.binomial(trials, y) * t**y * (1 - t) ** (trials - y)


def _define_shapes(proof: Proof, theta_hat: Sym, kappa: Sym) -> tuple[Sym, Sym]:
    a = proof.define("a", theta_hat * (kappa - 2) + 1)
    return a, proof.define("b", (1 - theta_hat) * (kappa - 2) + 1)


def _counts(given: Sym) -> tuple[Sym, Sym]:
    return given("y", vectors(M), lambda y: y), given("trials", vectors(M), lambda trials: trials)


@beta_from_mode.derivation
def derive_shapes(proof: Proof, theta_hat: Sym, kappa: Sym) -> tuple[Sym, Sym]:
    a, b = _define_shapes(proof, theta_hat, kappa)
    proof.claim("the concentration is κ", a + b, kappa)
    proof.step("the terms in θ̂ cancel", kappa)
    t = proof.scalar("t", positive=True)
    # For κ > 2 this is positive below θ̂ and negative above it.
    slope = (kappa - 2) * (theta_hat - t) / (t * (1 - t))
    kernel = (a - 1) * sp.log(t) + (b - 1) * sp.log((1 - t) ** 2) / 2
    proof.claim("the log density rises up to θ̂ and falls after it", derivative(kernel, t), slope)
    proof.step("differentiate", (a - 1) / t - (b - 1) / (1 - t))
    proof.step("substitute a and b", slope)
    return a, b


def shapes(theta_hat: Any, kappa: float) -> BetaShapes:
    return BetaShapes(theta_hat * (kappa - 2) + 1, (1 - theta_hat) * (kappa - 2) + 1)


beta_from_mode.solution(shapes)


@beta_from_mode.slip
def mean_for_mode(theta_hat: Any, kappa: float) -> BetaShapes:
    """Your Beta has theta_hat as its mean. Where does its density peak?"""
    return BetaShapes(theta_hat * kappa, (1 - theta_hat) * kappa)


@beta_from_mode.slip
def sum_too_large(theta_hat: float, kappa: float) -> BetaShapes:
    """The mode is right, but add up your a and b: the sum should be kappa."""
    return shapes(theta_hat, kappa + 2)


@hierarchical_log_joint.derivation
def derive_joint(
    proof: Proof, given: Sym, theta_hat: Sym, theta: Sym, kappa: Sym, a0: Sym, b0: Sym
) -> Sym:
    (y, trials), (a, b) = _counts(given), _define_shapes(proof, theta_hat, kappa)
    top = sp.log(_beta(theta_hat, a0, b0))

    def factors(t: Sym, y: Sym, n: Sym) -> Sym:
        return sp.log(_beta(t, a, b) * _binomial(y, n, t))

    def powers(t: Sym, y: Sym, n: Sym) -> Sym:
        ways = sp.log(sp.binomial(n, y))
        return ways + (a + y - 1) * sp.log(t) + (b + n - y - 1) * sp.log(1 - t)

    collected = total(entrywise(powers, theta, y, trials)) - y.rows * sp.log(_beta_function(a, b))
    log_joint = proof.define("ln p", top + collected)
    product = top + total(entrywise(factors, theta, y, trials))
    proof.claim("one factor for each random variable, and none for a or b", product, log_joint)
    proof.step("collect the powers of θᵢ and of 1 − θᵢ", log_joint)
    return log_joint


def _log_beta(t: Any, a: Any, b: Any) -> Any:
    return (a - 1) * np.log(t) + (b - 1) * np.log1p(-t) - scipy.special.betaln(a, b)


def _log_ways(y: Array, trials: Array) -> float:
    return float(-np.sum(np.log1p(trials) + scipy.special.betaln(y + 1, trials - y + 1)))


@hierarchical_log_joint.solution
def log_joint(
    theta_hat: float, theta: Array, y: Array, trials: Array, kappa: float, a0: float, b0: float
) -> float:
    likelihood = _log_ways(y, trials) + y @ np.log(theta) + (trials - y) @ np.log1p(-theta)
    rates = _log_beta(theta, *shapes(theta_hat, kappa)).sum()
    return float(_log_beta(theta_hat, a0, b0) + rates + likelihood)


@hierarchical_log_joint.slip
def no_binomial_coefficients(
    theta_hat: float, theta: Array, y: Array, trials: Array, kappa: float, a0: float, b0: float
) -> float:
    """You give the probability of one sequence of outcomes. y only counts the successes."""
    return log_joint(theta_hat, theta, y, trials, kappa, a0, b0) - _log_ways(y, trials)


@hierarchical_log_joint.slip
def top_prior_in_every_group(
    theta_hat: float, theta: Array, y: Array, trials: Array, kappa: float, a0: float, b0: float
) -> float:
    """You count the prior of theta_hat once for each group. How many theta_hat are there?"""
    extra = (len(y) - 1) * _log_beta(theta_hat, a0, b0)
    return float(log_joint(theta_hat, theta, y, trials, kappa, a0, b0) + extra)


def _derive_marginal(proof: Proof, given: Sym, theta_hat: Sym, kappa: Sym, a0: Sym, b0: Sym) -> Sym:
    (y, trials), (a, b) = _counts(given), _define_shapes(proof, theta_hat, kappa)
    theta = given("theta", vectors(M), lambda y: np.linspace(0.2, 0.7, len(y)))
    top = sp.log(_beta(theta_hat, a0, b0))

    def quotient(t: Sym, y: Sym, n: Sym) -> Sym:
        return sp.log(_beta(t, a, b) * _binomial(y, n, t) / _beta(t, a + y, b + n - y))

    def evidence(y: Sym, n: Sym) -> Sym:
        return sp.log(sp.binomial(n, y) * _beta_function(a + y, b + n - y) / _beta_function(a, b))

    marginal = proof.define("ln p", top + total(entrywise(evidence, y, trials)))
    proof.claim(
        "the joint over the densities Beta(θᵢ | a + yᵢ, b + nᵢ − yᵢ) is free of θ, "
        "so those are the conditionals of θ and the quotient is the marginal",
        top + total(entrywise(quotient, theta, y, trials)),
        marginal,
    )
    proof.step("the powers of θᵢ and of 1 − θᵢ cancel", marginal)
    return marginal


hierarchical_log_marginal.derivation(_derive_marginal)


def _log_evidence(y: Array, trials: Array, a: Any, b: Any) -> Any:
    pairs = zip(y, trials - y, strict=True)
    after = sum(scipy.special.betaln(a + hits, b + misses) for hits, misses in pairs)
    return _log_ways(y, trials) + after - len(y) * scipy.special.betaln(a, b)


def log_marginal(
    theta_hat: Any, y: Array, trials: Array, kappa: float, a0: float, b0: float
) -> Any:
    return _log_beta(theta_hat, a0, b0) + _log_evidence(y, trials, *shapes(theta_hat, kappa))


hierarchical_log_marginal.solution(log_marginal)


@hierarchical_log_marginal.slip
def normaliser_dropped(
    theta_hat: float, y: Array, trials: Array, kappa: float, a0: float, b0: float
) -> Any:
    """You drop the normaliser of Beta(a, b). It is no constant: a and b move with theta_hat."""
    dropped = len(y) * scipy.special.betaln(*shapes(theta_hat, kappa))
    return log_marginal(theta_hat, y, trials, kappa, a0, b0) + dropped


@hierarchical_log_marginal.slip
def likelihood_alone(
    theta_hat: float, y: Array, trials: Array, kappa: float, a0: float, b0: float
) -> Any:
    """That is ln p(y | theta_hat). The prior of theta_hat is missing."""
    return log_marginal(theta_hat, y, trials, kappa, 1, 1)


@sample_hierarchical.derivation
def derive_sampler(proof: Proof, given: Sym, implements: Sym, kappa: Sym, a0: Sym, b0: Sym) -> None:
    theta_hat = given("theta_hat", probabilities(), lambda a0, b0: a0 / (a0 + b0))
    implements(
        _derive_marginal(proof, given, theta_hat, kappa, a0, b0),
        lambda theta_hat, y, trials, kappa, a0, b0: log_marginal(
            theta_hat, y, trials, kappa, a0, b0
        ),
    )


def _draw_modes(log_density: Callable[[Array], Array], n: int, rng: np.random.Generator) -> Array:
    proposals = rng.random(_BURN_IN + _THIN * n)
    return independence_chain(proposals, log_density(proposals), rng)[_BURN_IN::_THIN]


def _with_rates(
    modes: Array, y: Array, trials: Array, kappa: float, rng: np.random.Generator
) -> Array:
    a, b = shapes(modes[:, None], kappa)
    return np.column_stack([modes, a, b, rng.beta(a + y, b + trials - y)])


@sample_hierarchical.solution
def sample(
    y: Array, trials: Array, kappa: float, a0: float, b0: float, n: int, rng: np.random.Generator
) -> Array:
    modes = _draw_modes(lambda mode: log_marginal(mode, y, trials, kappa, a0, b0), n, rng)
    return _with_rates(modes, y, trials, kappa, rng)


@sample_hierarchical.slip
def mode_from_its_prior(
    y: Array, trials: Array, kappa: float, a0: float, b0: float, n: int, rng: np.random.Generator
) -> Array:
    """Your theta_hat follows its prior. The data reach it too, through the rates."""
    return _with_rates(rng.beta(a0, b0, n), y, trials, kappa, rng)


@sample_hierarchical.slip
def top_prior_ignored(
    y: Array, trials: Array, kappa: float, a0: float, b0: float, n: int, rng: np.random.Generator
) -> Array:
    """Your draws treat theta_hat as uniform beforehand. Where do a0 and b0 enter?"""
    return sample(y, trials, kappa, 1, 1, n, rng)


@sample_hierarchical.slip
def trials_for_failures(
    y: Array, trials: Array, kappa: float, a0: float, b0: float, n: int, rng: np.random.Generator
) -> Array:
    """Your rates are too low. Which count goes with the powers of 1 − theta[i]?"""
    modes = sample(y, trials, kappa, a0, b0, n, rng)[:, 0]
    return _with_rates(modes, y, trials + y, kappa, rng)
