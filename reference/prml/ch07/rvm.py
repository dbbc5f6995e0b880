"""Relevance vector regression: its posterior and evidence, computed and derived."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import sympy as sp

from checker.model import Array
from checker.proof import det, diag, dot, identity, inv, normal, quad, square

if TYPE_CHECKING:  # A dataclass looks its annotations up, which would import sympy.
    from checker.proof import Proof, Sym


def posterior(Phi: Array, t: Array, alpha: Array, beta: float) -> tuple[Array, Array]:
    """m and Σ [7.82, 7.83]."""
    Sigma = np.linalg.inv(np.diag(alpha) + beta * Phi.T @ Phi)
    return beta * Sigma @ (t @ Phi), Sigma


def marginal_covariance(Phi: Array, alpha: Array, beta: float) -> Array:
    """C [7.86]."""
    return np.asarray(np.eye(len(Phi)) / beta + (Phi / alpha) @ Phi.T)


def fit_summary(Phi: Array, t: Array, alpha: Array, beta: float) -> tuple[Array, Array, float]:
    """m, γ [7.89] and ‖t − Φm‖², which are all that re-estimation needs."""
    m, Sigma = posterior(Phi, t, alpha, beta)
    return m, 1 - alpha * np.diag(Sigma), float(np.sum((t - Phi @ m) ** 2))


def column_evidence(alpha: Sym, s: Sym, q: Sym) -> Sym:
    """λ(α) [7.97]: what one column adds to the log evidence, from its sparsity and quality."""
    return (sp.log(alpha) - sp.log(alpha + s) + q**2 / (alpha + s)) / 2


@dataclass
class Regression:
    """The model's symbols. Each name is defined when a derivation first uses it."""

    proof: Proof
    Phi: Sym
    t: Sym
    alpha: Sym
    beta: Sym

    @cached_property
    def A(self) -> Sym:
        return self.proof.define("A", diag(self.alpha))

    @cached_property
    def H(self) -> Sym:
        return self.proof.define("H", self.A + self.beta * self.Phi.T * self.Phi)

    @cached_property
    def Sigma(self) -> Sym:
        return self.proof.define("Σ", inv(self.H))

    @cached_property
    def m(self) -> Sym:
        return self.proof.define("m", self.beta * self.Sigma * self.Phi.T * self.t)

    @cached_property
    def C(self) -> Sym:
        noise = identity(self.t.rows) / self.beta
        return self.proof.define("C", noise + self.Phi * inv(self.A) * self.Phi.T)

    @cached_property
    def E0(self) -> Sym:
        explained = dot(self.m, self.H * self.m)
        return self.proof.define("E0", (self.beta * square(self.t) - explained) / 2)

    @cached_property
    def w(self) -> Sym:
        return self.proof.vector("w", self.Phi.cols)

    @property
    def joint(self) -> Sym:
        return normal(self.t, self.Phi * self.w, 1 / self.beta) * normal(self.w, 0, inv(self.A))

    @property
    def log_evidence(self) -> Sym:
        """In terms of M × M matrices."""
        noise = self.t.rows * sp.log(self.beta / (2 * sp.pi))
        return (noise + sp.log(det(self.A)) - sp.log(det(self.H))) / 2 - self.E0

    def energy(self, w: Sym) -> Sym:
        return (self.beta * square(self.t - self.Phi * w) + dot(w, self.A * w)) / 2

    def derive_square(self) -> Sym:
        """Returns E(w) with its square completed."""
        proof, w, H, m, beta, t = self.proof, self.w, self.H, self.m, self.beta, self.t
        completed = self.E0 + dot(w - m, H * (w - m)) / 2
        proof.claim("completing the square", self.energy(w), completed)
        even = (dot(w, H * w) + beta * square(t)) / 2
        proof.step("expand in powers of w", even - beta * dot(w, self.Phi.T * t))
        proof.step("βΦᵀt = Hm", even - dot(w, H * m))
        proof.step("add and subtract ½mᵀHm", completed)
        return completed

    def derive_factorisation(self) -> None:
        proof, w, completed = self.proof, self.w, self.derive_square()
        factorised = self.log_evidence + sp.log(normal(w, self.m, self.Sigma))
        proof.claim(
            "the joint density is N(w | m, Σ) times a constant in w", sp.log(self.joint), factorised
        )
        two_pi = (self.t.rows + w.rows) * sp.log(2 * sp.pi)
        constant = (self.t.rows * sp.log(self.beta) + sp.log(det(self.A)) - two_pi) / 2
        proof.step("write out both densities", constant - self.energy(w))
        proof.step("complete the square", constant - completed)
        proof.step("recognise a density of precision H", factorised)

    def derive_marginal(self) -> None:
        proof, t, C = self.proof, self.t, self.C
        density = sp.log(normal(t, 0, C))
        proof.claim("the evidence is a Gaussian density in t [7.85]", self.log_evidence, density)
        volume = -(t.rows * sp.log(2 * sp.pi) + sp.log(det(C))) / 2
        proof.step("the determinant identity: |C| = |H| / (βᴺ|A|)", volume - self.E0)
        proof.step("Woodbury: C⁻¹ = βI − β²ΦΣΦᵀ", volume - quad(t, C) / 2)
        proof.step("recognise the density", density)
