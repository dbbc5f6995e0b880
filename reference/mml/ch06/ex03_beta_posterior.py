import numpy as np
import scipy
import sympy as sp

from checker.model import Array, probabilities
from checker.proof import Proof, Sym, entrywise, total
from exercises.mml.ch06.ex03_beta_posterior import (
    BetaParameters,
    beta_posterior,
    beta_posterior_pdf,
)


def _log_kernel(mu: Sym, a: Sym, b: Sym) -> Sym:
    return (a - 1) * sp.log(mu) + (b - 1) * sp.log(1 - mu)


def _log_likelihood(mu: Sym, x: Sym) -> Sym:
    return total(entrywise(lambda flip: flip * sp.log(mu) + (1 - flip) * sp.log(1 - mu), x))


def _collect_powers(proof: Proof, mu: Sym, x: Sym, alpha: Sym, beta: Sym) -> tuple[Sym, Sym]:
    a = proof.define("a", alpha + total(x))
    b = proof.define("b", beta + x.rows - total(x))
    prior = _log_kernel(mu, alpha, beta)

    title = "ln(prior × likelihood) has the form of a Beta, up to a constant"
    proof.claim(title, prior + _log_likelihood(mu, x), _log_kernel(mu, a, b))
    counted = total(x) * sp.log(mu) + (x.rows - total(x)) * sp.log(1 - mu)
    proof.step("each 1 brings a factor μ, and each 0 a factor 1 − μ", prior + counted)
    proof.step("collect the powers", _log_kernel(mu, a, b))
    return a, b


@beta_posterior.derivation
def derive_parameters(proof: Proof, x: Sym, alpha: Sym, beta: Sym) -> tuple[Sym, Sym]:
    odds = proof.scalar("odds", positive=True)
    return _collect_powers(proof, proof.define("mu", odds / (1 + odds)), x, alpha, beta)


@beta_posterior.solution
def updated(x: Array, alpha: float, beta: float) -> BetaParameters:
    return BetaParameters(alpha + x.sum(), beta + len(x) - x.sum())


@beta_posterior.slip
def all_flips_added_to_b(x: Array, alpha: float, beta: float) -> BetaParameters:
    """Your b grows with every flip. Which flips bring a factor 1 − μ?"""
    return BetaParameters(alpha + x.sum(), beta + len(x))


@beta_posterior.slip
def exponents_for_parameters(x: Array, alpha: float, beta: float) -> BetaParameters:
    """These are the exponents of μ and 1 − μ. Compare them with the definition of Beta."""
    return updated(x, alpha - 1, beta - 1)


@beta_posterior.slip
def counts_swapped(x: Array, alpha: float, beta: float) -> BetaParameters:
    """You credit the 0s to a and the 1s to b. Should a 1 make large μ more likely, or less?"""
    return updated(1 - x, alpha, beta)


@beta_posterior_pdf.derivation
def derive_density(proof: Proof, given: Sym, x: Sym, alpha: Sym, beta: Sym) -> Sym:
    mu = given("mu", probabilities(), value=lambda x: (x.sum() + 0.7) / (len(x) + 2))
    a, b = _collect_powers(proof, mu, x, alpha, beta)
    p = proof.define_function("p", lambda at: sp.exp(_log_kernel(at, a, b)) / sp.beta(a, b))
    density = p(mu)

    joint = sp.exp(_log_kernel(mu, alpha, beta) + _log_likelihood(mu, x)) / sp.beta(alpha, beta)
    evidence = sp.beta(a, b) / sp.beta(alpha, beta)
    proof.claim("prior × likelihood = evidence × posterior", joint, evidence * density)
    proof.step("collect the powers as above", sp.exp(_log_kernel(mu, a, b)) / sp.beta(alpha, beta))
    proof.step("by its definition, B(a, b) is the mass of the numerator", evidence * density)
    return p


@beta_posterior_pdf.solution
def density(mu: float, x: Array, alpha: float, beta: float) -> float:
    a, b = updated(x, alpha, beta)
    return float(
        np.exp((a - 1) * np.log(mu) + (b - 1) * np.log1p(-mu) - scipy.special.betaln(a, b))
    )


def _normalised_by(log_normaliser: float, mu: float, x: Array, alpha: float, beta: float) -> float:
    right = scipy.special.betaln(*updated(x, alpha, beta))
    return float(density(mu, x, alpha, beta) * np.exp(right - log_normaliser))


@beta_posterior_pdf.slip
def exponents_in_the_normaliser(mu: float, x: Array, alpha: float, beta: float) -> float:
    """You give B the exponents of μ and 1 − μ, so your density does not have mass 1. Look again
    at how B is defined."""
    a, b = updated(x, alpha, beta)
    sign = np.sign(scipy.special.beta(a - 1, b - 1)) or 1.0
    return float(sign * _normalised_by(scipy.special.betaln(a - 1, b - 1), mu, x, alpha, beta))


@beta_posterior_pdf.slip
def normaliser_of_the_prior(mu: float, x: Array, alpha: float, beta: float) -> float:
    """That is prior × likelihood. Bayes' rule has a denominator too."""
    return _normalised_by(scipy.special.betaln(alpha, beta), mu, x, alpha, beta)


@beta_posterior_pdf.slip
def every_flip_counted_as_0(mu: float, x: Array, alpha: float, beta: float) -> float:
    """Your power of 1 − μ grows with every flip. Which flips bring that factor?"""
    return density(mu, x, alpha, beta + x.sum())
