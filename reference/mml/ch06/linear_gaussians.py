"""x ~ N(mean, cov) and y = Ax + b + noise: the marginal of y, and the posterior of x."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import sympy as sp

from checker.model import Array
from checker.proof import Proof, Sym, det, integral, inv, normal, quad
from exercises.mml.ch06.linear_gaussians import Gaussian


def pushed(prior: Gaussian, A: Array, noise: Array, b: Array | float = 0.0) -> Gaussian:
    return Gaussian(A @ prior.mean + b, A @ prior.cov @ A.T + noise)


def conditioned(prior: Gaussian, A: Array, noise: Array, y: Array) -> Gaussian:
    predicted = pushed(prior, A, noise)
    gain = np.linalg.solve(predicted.cov, A @ prior.cov).T
    return Gaussian(prior.mean + gain @ (y - predicted.mean), prior.cov - gain @ A @ prior.cov)


class Link(NamedTuple):
    """The symbols of x ~ N(mean, cov) and y | x ~ N(Ax + b, noise)."""

    x: Sym
    mean: Sym
    cov: Sym
    y: Sym
    A: Sym
    noise: Sym
    b: Sym = None

    def image(self, point: Sym) -> Sym:
        return self.A * point if self.b is None else self.A * point + self.b

    @property
    def joint(self) -> Sym:
        return normal(self.x, self.mean, self.cov) * normal(self.y, self.image(self.x), self.noise)


def factorise(proof: Proof, link: Link) -> tuple[tuple[Sym, Sym], tuple[Sym, Sym]]:
    """Shows that p(x) p(y | x) = p(y) p(x | y), and gives the moments of those two Gaussians."""
    x, mean, cov, y, A, noise, _ = link
    m = proof.define(f"E[{y}]", link.image(mean))
    S = proof.define(f"V[{y}]", A * cov * A.T + noise)
    C = proof.define("V", inv(inv(cov) + A.T * inv(noise) * A))
    c = proof.define("c", mean + C * A.T * inv(noise) * (y - m))

    def pair(form: Sym, volume: Sym) -> Sym:
        return (2 * sp.pi) ** (-(x.rows + y.rows) / 2) * sp.exp(-form / 2) / sp.sqrt(volume)

    factors = normal(y, m, S) * normal(x, c, C)
    proof.claim(f"p({x}) p({y} | {x}) = p({y}) p({x} | {y})", link.joint, factors)
    volume = det(cov) * det(noise)
    form = quad(x - mean, cov) + quad(y - link.image(x), noise)
    proof.step("write out both densities", pair(form, volume))
    form = quad(x - c, C) + quad(y - m, S)
    proof.step(f"complete the square in {x}, and use Woodbury on the rest", pair(form, volume))
    proof.step("Sylvester: |I + UW| = |I + WU|", pair(form, det(S) * det(C)))
    proof.step("recognise two densities", factors)
    return (m, S), (c, C)


def marginalise(proof: Proof, link: Link) -> tuple[Sym, Sym]:
    """Shows that y is Gaussian, and gives its moments."""
    marginal, posterior = factorise(proof, link)
    x, y = link.x, link.y
    proof.claim(f"the marginal of {y}", integral(link.joint, x), normal(y, *marginal))
    proof.step("factorise as above", integral(normal(y, *marginal) * normal(x, *posterior), x))
    proof.step(f"the Gaussian in {x} has mass 1", normal(y, *marginal))
    return marginal


def condition(proof: Proof, link: Link) -> tuple[Sym, Sym]:
    """Shows that x given y is Gaussian, and gives its moments in terms of the gain."""
    (m, S), (c, C) = factorise(proof, link)
    K = proof.define("K", link.cov * link.A.T * inv(S))
    mean = proof.define("mean", link.mean + K * (link.y - m))
    cov = proof.define("cov", link.cov - K * link.A * link.cov)
    proof.claim("the posterior mean, by the gain K", c, mean)
    proof.step("push the inverse through", mean)
    proof.claim("the posterior covariance, by the gain K", C, cov)
    proof.step("Woodbury", cov)
    return mean, cov
