from collections.abc import Callable
from functools import cache
from itertools import product
from typing import Any

import numpy as np
import scipy
import sympy as sp

from checker.model import Array
from checker.proof import Proof, Sym, dot, flatten, ones, square, stack
from exercises.prml.ch06.ex11_gaussian_features import gaussian_features
from reference.prml.ch06.kernels import two_points


@gaussian_features.derivation(P=3)
def derive(proof: Proof, sigma: Sym, P: int) -> Sym:
    x, y = two_points(proof)

    def envelope(x: Sym) -> Sym:
        return sp.exp(-square(x) / (2 * sigma**2))

    outer, z = envelope(x) * envelope(y), dot(x, y) / sigma**2
    kernel = sp.exp(-square(x - y) / (2 * sigma**2))
    proof.claim("the kernel has three factors", kernel, outer * sp.exp(z))
    proof.step("expand the square", outer * sp.exp(z))

    r, n = proof.scalar("r"), sp.Symbol("n", integer=True)
    proof.lemma("the cut series converges", sp.Sum(r**n / sp.factorial(n), (n, 0, sp.oo)))
    proof.step("the exponential series", sp.exp(r))

    def products(x: Sym, p: int) -> Sym:
        """All products of p coordinates of x, in every order."""
        if p <= 1:
            return x if p else ones(1)
        return proof.define_function(f"T{p}", lambda x: flatten(products(x, p - 1) * x.T))(x)

    for p in range(2, P + 1):
        inner = dot(products(x, p), products(y, p))
        proof.claim(f"the products of {p} coordinates give the power {p}", inner, dot(x, y) ** p)
        for lower in range(p - 1, 0, -1):
            remaining = dot(products(x, lower), products(y, lower)) * dot(x, y) ** (p - lower)
            proof.step("all products of two feature vectors multiply their kernels", remaining)

    scales = [1 / (sigma**p * sp.sqrt(sp.factorial(p))) for p in range(P + 1)]
    phi = proof.define_function(
        "phi", lambda x: envelope(x) * stack(*(c * products(x, p) for p, c in enumerate(scales)))
    )
    series = outer * sum(z**p / sp.factorial(p) for p in range(P + 1))
    proof.claim("one block for each power gives k_P", dot(phi(x), phi(y)), series)
    blocks: Sym = sum(c**2 * dot(products(x, p), products(y, p)) for p, c in enumerate(scales))
    proof.step("stacked blocks add their inner products", outer * blocks)
    for p in range(P, 1, -1):
        lowered = dot(products(x, p - 1), products(y, p - 1)) * dot(x, y)
        blocks = blocks.xreplace({dot(products(x, p), products(y, p)): lowered})
        proof.step(f"block {p} gives xᵀx′ times what block {p - 1} does", outer * blocks)
    proof.step("collect the powers of σ", series)
    return phi


@cache
def _powers(D: int, P: int) -> Array:
    """One row of exponents for each monomial of degree P or less."""
    return np.array([m for m in product(range(P + 1), repeat=D) if sum(m) <= P])


def _factorials(powers: Array) -> Any:
    return scipy.special.factorial(powers).prod(axis=1)


def _monomials(x: Array, sigma: float, P: int, weight: Callable[[Array], Any]) -> Array:
    powers, u = _powers(len(x), P), x / sigma
    return np.asarray(np.exp(-u @ u / 2) * (u**powers).prod(axis=1) * weight(powers))


@gaussian_features.solution
def weighted_monomials(x: Array, sigma: float, P: int) -> Array:
    # Equal products of coordinates are merged, which keeps the vector short.
    return _monomials(x, sigma, P, lambda m: _factorials(m) ** -0.5)


@gaussian_features.slip
def factorial_without_root(x: Array, sigma: float, P: int) -> Array:
    """Your weights have whole factorials. A weight enters the inner product twice, once with x and
    once with x′."""
    return _monomials(x, sigma, P, lambda m: 1 / _factorials(m))


@gaussian_features.slip
def mixed_monomials_missing(x: Array, sigma: float, P: int) -> Array:
    """You have the powers of each coordinate, but no products of different ones. Multiply out
    (xᵀx′)² in two dimensions."""
    return _monomials(x, sigma, P, lambda m: ((m > 0).sum(axis=1) <= 1) * _factorials(m) ** -0.5)


@gaussian_features.slip
def multiplicities_missing(x: Array, sigma: float, P: int) -> Array:
    """You weight all monomials of one degree alike. How often does x₁x₂x₁′x₂′ occur in (xᵀx′)²?"""
    return _monomials(x, sigma, P, lambda m: scipy.special.factorial(m.sum(axis=1)) ** -0.5)


@gaussian_features.slip
def one_sigma_for_every_degree(x: Array, sigma: float, P: int) -> Array:
    """You divide by σ once, whatever the degree. The features should have no units."""
    return _monomials(
        x, sigma, P, lambda m: sigma ** (m.sum(axis=1) - 1).clip(0) * _factorials(m) ** -0.5
    )
