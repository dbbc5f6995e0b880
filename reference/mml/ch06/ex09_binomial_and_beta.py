from collections.abc import Callable
from math import comb

import numpy as np
import scipy
import sympy as sp

from checker.proof import Proof, Sym
from exercises.mml.ch06.ex09_binomial_and_beta import (
    SUCCESSES,
    BetaForm,
    BinomialForm,
    Product,
    beta_family,
    binomial_beta_product,
    binomial_family,
)


def _binomial(x: Sym, N: Sym, mu: Sym) -> Sym:
    return sp.binomial(N, x) * sp.exp(x * sp.log(mu) + (N - x) * sp.log(1 - mu))


def _beta(x: Sym, alpha: Sym, beta: Sym) -> Sym:
    return sp.exp((alpha - 1) * sp.log(x) + (beta - 1) * sp.log(1 - x)) / sp.beta(alpha, beta)


def _in_unit_interval(proof: Proof, name: str) -> Sym:
    odds = proof.scalar("odds", positive=True)
    return proof.define(name, odds / (1 + odds))


@binomial_family.derivation
def derive_binomial(proof: Proof, given: Callable[..., Sym], N: Sym) -> tuple[Sym, Sym]:
    x, mu = given("x", SUCCESSES, value=lambda N: N // 3), _in_unit_interval(proof, "μ")
    theta = proof.define_function("θ", lambda mu: sp.log(mu / (1 - mu)))
    of_x = proof.define_function("of_x", lambda x: sp.Matrix([sp.binomial(N, x), x]))
    of_mu = proof.define_function(
        "of_mu", lambda mu: sp.Matrix([theta(mu), N * sp.log(1 + sp.exp(theta(mu)))])
    )

    natural_form = of_x(x)[0] * sp.exp(of_mu(mu)[0] * of_x(x)[1] - of_mu(mu)[1])
    proof.claim("the natural form", _binomial(x, N, mu), natural_form)
    collected = sp.binomial(N, x) * sp.exp(theta(mu) * x + N * sp.log(1 - mu))
    proof.step("collect the terms in x", collected)
    proof.step("1 + exp θ = 1/(1 − μ)", natural_form)
    return of_x, of_mu


@binomial_family.solution
def binomial_form(N: int) -> BinomialForm:
    return BinomialForm(
        lambda x: np.array([comb(N, x), x]),
        lambda mu: np.array([scipy.special.logit(mu), -N * np.log1p(-mu)]),
    )


@binomial_family.slip
def partition_of_one_trial(N: int) -> BinomialForm:
    """Your A is that of a single trial. Do your probabilities sum to 1?"""
    return binomial_form(N)._replace(of_mu=binomial_form(1).of_mu)


@binomial_family.slip
def coefficient_left_out(N: int) -> BinomialForm:
    """You rebuild the probability of one order of the trials. Which of h, φ, θ and A can hold a
    factor that depends on x alone?"""
    return binomial_form(N)._replace(of_x=lambda x: np.array([1, x]))


@beta_family.derivation
def derive_beta(proof: Proof) -> tuple[Sym, Sym]:
    x = _in_unit_interval(proof, "x")
    alpha, beta = proof.scalar("α", positive=True), proof.scalar("β", positive=True)
    of_x = proof.define_function("of_x", lambda x: sp.Matrix([1, sp.log(x), sp.log(1 - x)]))
    of_shapes = proof.define_function(
        "of_shapes", lambda a, b: sp.Matrix([a - 1, b - 1, sp.log(sp.beta(a, b))])
    )

    (h, phi1, phi2), (theta1, theta2, A) = (
        [column[n] for n in range(3)] for column in (of_x(x), of_shapes(alpha, beta))
    )
    density = x ** (alpha - 1) * (1 - x) ** (beta - 1) / sp.beta(alpha, beta)
    natural_form = sp.log(h) + theta1 * phi1 + theta2 * phi2 - A
    proof.claim("the natural form", sp.log(density), natural_form)
    logs = (alpha - 1) * sp.log(x) + (beta - 1) * sp.log(1 - x) - sp.log(sp.beta(alpha, beta))
    proof.step("the logarithm of a product", logs)
    proof.step("part what depends on x from what depends on α and β", natural_form)
    return of_x, of_shapes


@beta_family.solution
def beta_form() -> BetaForm:
    return BetaForm(
        lambda x: np.array([1, np.log(x), np.log1p(-x)]),
        lambda a, b: np.array([a - 1, b - 1, scipy.special.betaln(a, b)]),
    )


@beta_family.slip
def shapes_for_exponents() -> BetaForm:
    """Your density is x(1 − x) times the right one. With θ = (α, β), something else must make up
    for that."""
    return beta_form()._replace(of_shapes=lambda a, b: np.array([a, b, scipy.special.betaln(a, b)]))


@beta_family.slip
def partition_negated() -> BetaForm:
    """Your A has the wrong sign: it is subtracted in the exponent."""
    return beta_form()._replace(of_shapes=lambda a, b: beta_form().of_shapes(a, b) * [1, 1, -1])


@binomial_beta_product.derivation
def derive_product(proof: Proof, x: Sym, N: Sym, alpha: Sym, beta: Sym) -> tuple[Sym, ...]:
    mu = _in_unit_interval(proof, "μ")
    eta1, eta2 = proof.define("eta1", x + alpha - 1), proof.define("eta2", N - x + beta - 1)
    normaliser = sp.beta(eta1 + 1, eta2 + 1)
    A = proof.define("A", sp.log(normaliser))
    constant = sp.binomial(N, x) / sp.beta(alpha, beta)
    mass = proof.define("mass", constant * normaliser)
    exponent, posterior = eta1 * sp.log(mu) + eta2 * sp.log(1 - mu), _beta(mu, eta1 + 1, eta2 + 1)

    proof.claim("the product, in μ", _binomial(x, N, mu) * _beta(mu, alpha, beta), mass * posterior)
    proof.step("both have the statistics ln μ and ln(1 − μ): add", constant * sp.exp(exponent))
    proof.step(
        "by its definition, B(eta1 + 1, eta2 + 1) is the exponential's mass", mass * posterior
    )
    proof.claim("that Beta in natural form", sp.log(posterior), exponent - A)
    proof.step("the logarithm of a quotient", exponent - A)
    return eta1, eta2, A, mass


@binomial_beta_product.solution
def product(x: int, N: int, alpha: float, beta: float) -> Product:
    a, b = x + alpha, N - x + beta
    A = scipy.special.betaln(a, b)
    return Product(a - 1, b - 1, A, comb(N, x) * np.exp(A - scipy.special.betaln(alpha, beta)))


@binomial_beta_product.slip
def beta_placed_on_x(x: int, N: int, alpha: float, beta: float) -> Product:
    """Your exponents are the Beta's own, as if it were a density of x beside the Binomial. It is
    a density of μ, and the Binomial brings powers of μ too."""
    return product(0, 0, alpha, beta)._replace(mass=product(x, N, alpha, beta).mass)


@binomial_beta_product.slip
def mass_of_one_order(x: int, N: int, alpha: float, beta: float) -> Product:
    """Your masses for x = 0, …, N do not sum to 1. Which factor does not depend on μ?"""
    right = product(x, N, alpha, beta)
    return right._replace(mass=right.mass / comb(N, x))


@binomial_beta_product.slip
def shapes_for_etas(x: int, N: int, alpha: float, beta: float) -> Product:
    """Your eta1 and eta2 are the parameters of a Beta, not the exponents in it."""
    return product(x, N, alpha, beta)._replace(eta1=x + alpha, eta2=N - x + beta)
