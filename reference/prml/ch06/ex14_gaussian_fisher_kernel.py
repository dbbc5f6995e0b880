import numpy as np
import sympy as sp

from checker.model import Array
from checker.proof import Proof, Sym, derivative, dot, integral, inv, normal, quad
from exercises.prml.ch06.ex14_gaussian_fisher_kernel import (
    fisher_information,
    fisher_kernel,
    gaussian_mean_score,
)


@gaussian_mean_score.derivation
def derive_score(proof: Proof, x: Sym, mu: Sym, S: Sym) -> Sym:
    h, g = proof.vector("h", x.rows), proof.define("g", inv(S) * (x - mu))
    slope = derivative(sp.log(normal(x, mu, S)), mu, along=h)
    proof.claim("the slope of ln p along any h is hᵀg", slope, dot(h, g))
    proof.step("only the exponent depends on mu", derivative(-quad(x - mu, S) / 2, mu, along=h))
    proof.step("the product rule", (dot(h, inv(S) * (x - mu)) + dot(x - mu, inv(S) * h)) / 2)
    proof.step("S is symmetric, so the two terms are equal", dot(h, g))
    return g


@gaussian_mean_score.solution
def score(x: Array, mu: Array, S: Array) -> Array:
    return np.linalg.solve(S, x - mu)


@gaussian_mean_score.slip
def gradient_in_x(x: Array, mu: Array, S: Array) -> Array:
    """Your sign is that of the gradient in x. Moving mu towards x should raise the density."""
    return -score(x, mu, S)


@gaussian_mean_score.slip
def covariance_for_precision(x: Array, mu: Array, S: Array) -> Array:
    """You multiply by the covariance. Which matrix stands in the Gaussian's exponent?"""
    return np.asarray(S @ (x - mu))


@fisher_information.derivation
def derive_information(proof: Proof, S: Sym) -> Sym:
    point, mu, h, u = (proof.vector(name, S.rows) for name in ("ξ", "mu", "h", "u"))
    F, g = proof.define("F", inv(S)), inv(S) * (point - mu)
    mean = integral(dot(h, g) * dot(u, g) * normal(point, mu, S), point)
    proof.claim("between any h and u, the mean of ggᵀ is F", mean, dot(h, F * u))
    proof.step("the mean of (ξ − mu)(ξ − mu)ᵀ is S", dot(inv(S) * h, S * (inv(S) * u)))
    proof.step("cancel S", dot(h, F * u))
    return F


@fisher_information.solution
def information(S: Array) -> Array:
    return np.linalg.inv(S)


@fisher_information.slip
def covariance_itself(S: Array) -> Array:
    """That is the covariance of x, not of its score. Does a wide Gaussian say more about its mean,
    or less?"""
    return S


@fisher_information.slip
def expectation_left_out(S: Array) -> Array:
    """You have the two matrices from the scores, but not the mean of (x − mu)(x − mu)ᵀ that stands
    between them."""
    return np.asarray(np.linalg.inv(S @ S))


@fisher_kernel.derivation
def derive_kernel(proof: Proof, x: Sym, x2: Sym, mu: Sym, S: Sym) -> Sym:
    g, F = derive_score(proof, x, mu, S), derive_information(proof, S)
    g2 = proof.define("g2", inv(S) * (x2 - mu))
    k = proof.define("k", dot(x - mu, inv(S) * (x2 - mu)))
    proof.claim("the kernel is k", dot(g, inv(F) * g2), k)
    proof.step("F⁻¹ = S cancels the matrix in g2", dot(g, x2 - mu))
    proof.step("write out g", k)
    return k


@fisher_kernel.solution
def kernel(x: Array, x2: Array, mu: Array, S: Array) -> float:
    return float((x - mu) @ score(x2, mu, S))


@fisher_kernel.slip
def information_left_out(x: Array, x2: Array, mu: Array, S: Array) -> float:
    """That is the plain inner product of the scores. A matrix belongs between them."""
    return float(score(x, mu, S) @ score(x2, mu, S))


@fisher_kernel.slip
def information_not_inverted(x: Array, x2: Array, mu: Array, S: Array) -> float:
    """You put F between the scores, and not its inverse. The kernel should have no units."""
    return float(score(x, mu, S) @ information(S) @ score(x2, mu, S))


@fisher_kernel.slip
def first_point_twice(x: Array, x2: Array, mu: Array, S: Array) -> float:
    """That is k(x, x). Your answer does not depend on x2."""
    return kernel(x, x, mu, S)
