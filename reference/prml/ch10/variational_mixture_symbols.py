"""The variational mixture in symbols, in any dimension, and the steps that exercises share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import sympy as sp

from checker.model import covariances, matrices, positives, stacked, vectors
from checker.proof import (
    MultiPolygamma,
    Proof,
    Sym,
    det,
    dot,
    entrywise,
    expectation,
    integral,
    inv,
    normal,
    total,
    trace,
)
from exercises.prml.ch10.variational_mixture import D, K
from reference.expressions import scatter

LOG_2PI = sp.log(2 * sp.pi)


@dataclass(frozen=True)
class Law:
    """N(μ | m, (βΛ)⁻¹) W(Λ | W, ν). `tag` tells the names of several apart."""

    beta: Sym
    m: Sym
    W: Sym
    nu: Sym
    tag: str = ""


@dataclass(frozen=True)
class Statistics:
    """What the log densities need of (μ, Λ): as they are, or after some averaging."""

    mu: Sym
    precision: Sym
    log_det: Sym
    spread: Sym = 0

    def square(self, x: Sym) -> Sym:
        """(x − μ)ᵀΛ(x − μ)."""
        if x == self.mu:
            return self.spread
        return dot(x - self.mu, self.precision * (x - self.mu)) + self.spread

    def log_likelihood(self, x: Sym) -> Sym:
        return (self.log_det - x.rows * LOG_2PI - self.square(x)) / 2

    def log_kernel(self, law: Law) -> Sym:
        """The terms of the law's log density that hold μ or Λ."""
        exponent = law.beta * self.square(law.m) + trace(inv(law.W) * self.precision)
        return ((law.nu - law.m.rows) * self.log_det - exponent) / 2


def prior_law(given: Sym) -> Law:
    return Law(
        given("β0", positives(), lambda prior: prior[1]),
        given("m0", vectors(D), lambda prior: prior[2]),
        given("W0", covariances(D), lambda prior: prior[3]),
        given("ν0", positives(), lambda prior: prior[4]),
        "0",
    )


def post_laws(given: Sym) -> list[Law]:
    fields = zip(
        given("β", vectors(K, 1, 2), lambda post: post[1]),
        given("m", matrices(K, D), lambda post: post[2]),
        given("W", stacked(K, covariances(D)), lambda post: post[3]),
        given("ν", vectors(K, 1, 2), lambda post: post[4]),
        strict=True,
    )
    return [Law(beta, m, W, nu, f"[{k}]") for k, (beta, m, W, nu) in enumerate(fields)]


def whole_vector(proof: Proof, given: Sym, name: str, value: Callable[..., Sym]) -> Sym:
    """One symbol for a vector over the components, as a Dirichlet expectation needs."""
    return proof.vector(name, given(name, vectors(K, 1, 2), value).rows)


def unaveraged(proof: Proof, size: Sym) -> Statistics:
    precision = proof.covariance("Λ", size)
    return Statistics(proof.vector("μ", size), precision, sp.log(det(precision)))


def averaged(proof: Proof, law: Law) -> Statistics:
    size = law.m.rows
    log_det = MultiPolygamma(0, law.nu / 2, size) + size * sp.log(2) + sp.log(det(law.W))
    named = proof.define(f"lnΛ̃{law.tag}", log_det)
    return Statistics(law.m, law.nu * law.W, named, size / law.beta)


def log_b(proof: Proof, law: Law) -> Sym:
    size = law.m.rows
    log_gamma = MultiPolygamma(-1, law.nu / 2, size) + size * (size - 1) * sp.log(sp.pi) / 4
    log_volume = law.nu * (sp.log(det(law.W)) + size * sp.log(2)) / 2
    return proof.define(f"lnB{law.tag}", -log_volume - log_gamma)


def log_density(proof: Proof, law: Law, at: Statistics) -> Sym:
    return at.log_kernel(law) + law.m.rows * (sp.log(law.beta) - LOG_2PI) / 2 + log_b(proof, law)


def log_c(alpha: Sym) -> Sym:
    return sp.loggamma(total(alpha)) - total(entrywise(sp.loggamma, alpha))


def mean_logs(alpha: Sym) -> Sym:
    return entrywise(lambda count: sp.digamma(count) - sp.digamma(total(alpha)), alpha)


def derive_average(
    proof: Proof, name: str, what: str, laws: Sequence[Law], term: Callable[[int, Statistics], Sym]
) -> Sym:
    """Name the sum over k of the mean of `term` under law k. `what` is the term in words."""
    at = unaveraged(proof, laws[0].m.rows)
    given_lambda = [
        term(k, Statistics(law.m, at.precision, at.log_det, law.m.rows / law.beta))
        for k, law in enumerate(laws)
    ]
    density = normal(at.mu, laws[0].m, inv(at.precision) / laws[0].beta)
    alike = ", for one component and so for each" if len(laws) > 1 else ""
    title = f"the mean of {what} over μ given Λ{alike}"
    proof.claim(title, integral(term(0, at) * density, at.mu), given_lambda[0])
    proof.step("put m for μ, and add Tr(Λ cov μ) = D/β to each square", given_lambda[0])

    closed = sum(term(k, averaged(proof, law)) for k, law in enumerate(laws))
    result = proof.define(name, closed)
    pairs = zip(given_lambda, laws, strict=True)
    means = sum(expectation(f, at.precision, "Wishart", law.W, law.nu) for f, law in pairs)
    proof.claim(f"the mean over Λ too gives {name}", means, result)
    proof.step("it is affine in Λ and ln |Λ|, so put in their means", result)
    return result


def derive_dirichlet_average(
    proof: Proof, name: str, what: str, alpha: Sym, term: Callable[[Sym], Sym]
) -> Sym:
    """Name the mean under Dir(α) of `term`, an affine function of the vector ln π."""
    pi = proof.vector("π", alpha.rows)
    result = proof.define(name, term(proof.define("lnπ̃", mean_logs(alpha))))
    mean = expectation(term(entrywise(sp.log, pi)), pi, "Dirichlet", alpha)
    proof.claim(f"the mean of {what} is {name}", mean, result)
    proof.step("it is affine in ln π, so put in the mean of that", result)
    return result


def derive_split(proof: Proof, X: Sym, r: Sym, tag: str) -> tuple[Sym, Sym, Sym]:
    """N_k, x̄_k and S_k [10.51–10.53], and that they hold all that the likelihood needs."""
    count, mean, spread = weighted_statistics(proof, X, r, tag)
    mu = unaveraged(proof, X.cols).mu
    split = count * spread + count * (mean - mu) * (mean - mu).T
    proof.claim("the scatter about any μ splits at x̄", scatter(X, r, mu), split)
    proof.step("the cross terms vanish, as the weighted offsets from x̄ sum to 0", split)
    return count, mean, spread


def weighted_statistics(proof: Proof, X: Sym, r: Sym, tag: str) -> tuple[Sym, Sym, Sym]:
    count = proof.define(f"N{tag}", total(r))
    mean = proof.define(f"x̄{tag}", X.T * r / count)
    return count, mean, proof.define(f"S{tag}", scatter(X, r, mean) / count)


def define_update(proof: Proof, X: Sym, r: Sym, prior: Law, tag: str) -> tuple[Law, Sym]:
    """[10.60–10.63], and the name V of W⁻¹."""
    count, mean, spread = weighted_statistics(proof, X, r, tag)
    beta = proof.define(f"β{tag}", prior.beta + count)
    m = proof.define(f"m{tag}", (prior.beta * prior.m + count * mean) / beta)
    between = prior.beta * count / beta * (mean - prior.m) * (mean - prior.m).T
    V = proof.define(f"V{tag}", inv(prior.W) + count * spread + between)
    return Law(
        beta, m, proof.define(f"W{tag}", inv(V)), proof.define(f"ν{tag}", prior.nu + count)
    ), V


def derive_update(proof: Proof, X: Sym, r: Sym, prior: Law, tag: str) -> tuple[Law, Sym]:
    """The prior times the weighted likelihood is Gaussian–Wishart again."""
    count, mean, spread = derive_split(proof, X, r, tag)
    law, V = define_update(proof, X, r, prior, tag)
    at = unaveraged(proof, X.cols)
    fit = (count * at.log_det - trace(at.precision * scatter(X, r, at.mu))) / 2
    title = "without constants, ln p(μ, Λ) + ∑ r_n ln N(x_n | μ, Λ⁻¹) is a Gaussian–Wishart's"
    proof.claim(title, at.log_kernel(prior) + fit, at.log_kernel(law))
    power = (law.nu - X.cols) * at.log_det
    squares = prior.beta * at.square(prior.m) + count * at.square(mean)
    within = trace((inv(prior.W) + count * spread) * at.precision)
    proof.step("split the scatter, and gather the powers of |Λ|", (power - squares - within) / 2)
    completed = law.beta * at.square(law.m) + trace(V * at.precision)
    proof.step("complete the square in μ: what is left over joins V", (power - completed) / 2)
    proof.step("V is W⁻¹", at.log_kernel(law))
    return law, V
