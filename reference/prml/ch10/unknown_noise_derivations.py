"""Variational regression with an unknown noise: its updates, bound and prediction, derived."""

from collections.abc import Callable

import sympy as sp

from checker.model import positives
from checker.proof import Proof, Sym, dot, expectation, identity, integral, inv, normal, square
from reference.expressions import log_gamma
from reference.prml.ch10.variational_regression import Expectations


def _prior_symbols(given: Callable[..., Sym]) -> list[Sym]:
    def piece(place: int, name: str) -> Sym:
        return given(name, positives(), value=lambda prior: prior[place])

    return [piece(*pair) for pair in enumerate(("a0", "b0", "c0", "d0"))]


def derive_w(proof: Proof, Phi: Sym, t: Sym, a: Sym, b: Sym, c: Sym, d: Sym) -> tuple[Sym, Sym]:
    w, alpha, beta = proof.vector("w", Phi.cols), proof.scalar("α", True), proof.scalar("β", True)
    precision = a / b * identity(Phi.cols) + c / d * Phi.T * Phi
    S = proof.define("S", inv(precision))
    m = proof.define("m", c / d * S * Phi.T * t)
    rest = proof.define("const", (dot(m, precision * m) - c / d * square(t)) / 2)

    fit = expectation(-beta * square(t - Phi * w) / 2, beta, "Gamma", c, d)
    shrinkage = expectation(-alpha * square(w) / 2, alpha, "Gamma", a, b)
    log_factor = rest - dot(w - m, inv(S) * (w - m)) / 2
    proof.claim("the terms in w are those of a Gaussian [10.9]", fit + shrinkage, log_factor)
    proof.step("take the means of α and β", -(c / d * square(t - Phi * w) + a / b * square(w)) / 2)
    proof.step(
        "collect powers of w",
        -dot(w, precision * w) / 2 + c / d * (dot(w, Phi.T * t) - square(t) / 2),
    )
    proof.step("complete the square", log_factor)
    return m, S


def derive_precisions(
    proof: Proof, given: Callable[..., Sym], Phi: Sym, t: Sym, m: Sym, S: Sym
) -> list[Sym]:
    a0, b0, c0, d0 = _prior_symbols(given)
    means = Expectations(proof, Phi, t, m, S)
    alpha, beta = proof.scalar("α", True), proof.scalar("β", True)

    def factor(
        names: str, tau: Sym, averaged: Sym, size: Sym, squares: Sym, *prior: Sym
    ) -> list[Sym]:
        shape = proof.define(names[0], prior[0] + size / 2)
        rate = proof.define(names[1], prior[1] + squares / 2)
        constant = (
            prior[0] * sp.log(prior[1]) - sp.loggamma(prior[0]) - size * sp.log(2 * sp.pi) / 2
        )
        log_factor = (shape - 1) * sp.log(tau) - rate * tau + proof.define(f"const_{tau}", constant)
        proof.claim(f"q({tau}) is a Gamma density", averaged + log_gamma(tau, *prior), log_factor)
        proof.step(f"read off the coefficients of ln {tau} and {tau}", log_factor)
        return [shape, rate]

    return [
        *factor("ab", alpha, means.log_weight_prior(alpha), m.rows, means.W, a0, b0),
        *factor("cd", beta, means.log_likelihood(beta), t.rows, means.R, c0, d0),
    ]


def derive_bound(
    proof: Proof,
    given: Callable[..., Sym],
    Phi: Sym,
    t: Sym,
    m: Sym,
    S: Sym,
    a: Sym,
    b: Sym,
    c: Sym,
    d: Sym,
) -> Sym:
    a0, b0, c0, d0 = _prior_symbols(given)
    means, beta = Expectations(proof, Phi, t, m, S), proof.scalar("β", True)
    weight_terms = sum(means.weight_terms(a, b, a0, b0))
    noise = means.log_likelihood(beta) + log_gamma(beta, c0, d0) - log_gamma(beta, c, d)

    log_beta = sp.digamma(c) - sp.log(d)
    U1 = proof.define("U1", t.rows * (log_beta - sp.log(2 * sp.pi)) / 2 - c * means.R / (2 * d))
    U6 = proof.define("U6", c0 * sp.log(d0) - sp.loggamma(c0) + (c0 - 1) * log_beta - d0 * c / d)
    U7 = proof.define("U7", sp.loggamma(c) - (c - 1) * sp.digamma(c) - sp.log(d) + c)
    L = proof.define("L", U1 + weight_terms + U6 + U7)
    proof.claim("the bound", weight_terms + expectation(noise, beta, "Gamma", c, d), L)
    proof.step(
        "the likelihood, p(β) and q(β) are affine in β and ln β", weight_terms + U1 + U6 + U7
    )
    proof.step("name the sum", L)
    return L


def derive_prediction(proof: Proof, phi: Sym, m: Sym, S: Sym, c: Sym, d: Sym) -> tuple[Sym, Sym]:
    w, t, beta = proof.vector("w", m.rows), proof.scalar("t"), proof.scalar("β", True)
    output, q = proof.scalar("wᵀφ"), normal(w, m, S)
    mean = proof.define("mean", dot(phi, m))
    proof.claim("the noise has mean 0, whatever β is", integral(dot(phi, w) * q, w), mean)
    proof.step("q(w) has the mean m", mean)

    error = integral((t - mean) ** 2 * normal(t, output, 1 / beta), t)
    proof.lemma("the mean squared deviation, given w and β", error)
    proof.step("the noise adds its variance", (output - mean) ** 2 + 1 / beta)
    spread = proof.define("spread", dot(phi, S * phi))
    proof.lemma("averaged over w", integral(((dot(phi, w) - mean) ** 2 + 1 / beta) * q, w))
    proof.step("q(w) has the covariance S", spread + 1 / beta)

    def density(shape: Sym) -> Sym:
        return d**shape * beta ** (shape - 1) * sp.exp(-d * beta) / sp.gamma(shape)

    var = proof.define("var", spread + d / (c - 1))
    proof.claim(
        "over β, the noise adds var − spread times a density of mass 1",
        density(c) / beta,
        (var - spread) * density(c - 1),
    )
    proof.step("the shape falls by 1, and Γ(c) = (c − 1) Γ(c − 1)", d / (c - 1) * density(c - 1))
    proof.step("so E[1/β] = d/(c − 1)", (var - spread) * density(c - 1))
    return mean, var
