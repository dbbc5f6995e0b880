"""Variational logistic regression [10.151–10.164]: q(w) and the bound, derived and computed."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import sympy as sp

from checker.model import Array
from checker.proof import (
    derivative,
    det,
    diag,
    diagonal_of,
    dot,
    entrywise,
    inv,
    normal,
    ones,
    quad,
    total,
)
from reference.expressions import sigmoid
from reference.prml.ch10.local_bounds import jj, lam, lam_slope

if TYPE_CHECKING:  # A dataclass looks its annotations up, which would import sympy.
    from checker.proof import Proof, Sym


def posterior(Phi: Array, t: Array, m0: Array, S0: Array, xi: Array) -> tuple[Array, Array]:
    """m_N and S_N [10.157, 10.158]."""
    S_N = np.linalg.inv(np.linalg.inv(S0) + 2 * (jj(xi) * Phi.T) @ Phi)
    return S_N @ (np.linalg.solve(S0, m0) + (t - 0.5) @ Phi), S_N


def mean_squares(Phi: Array, m: Array, S: Array) -> Array:
    """E[a_n²] under N(m, S)."""
    return np.asarray((Phi @ S * Phi).sum(axis=1) + (Phi @ m) ** 2)


def offset(xi: Sym) -> Sym:
    """One point's terms of ln h that hold no w."""
    return sp.log(sigmoid(xi)) - xi / 2 + lam(xi) * xi**2


def log_h(w: Sym, Phi: Sym, t: Sym, xi: Sym, lambdas: Sym) -> Sym:
    a = Phi * w
    return total(entrywise(offset, xi)) + dot(t - ones(t.rows) / 2, a) - dot(a, diag(lambdas) * a)


def second_moments(Phi: Sym, m: Sym, S: Sym) -> Sym:
    return diagonal_of(Phi * (S + m * m.T) * Phi.T)


def slopes(xi: Sym, moments: Sym) -> Sym:
    """[10.162]."""
    return entrywise(lambda xi, moment: -lam_slope(xi) * (moment - xi**2), xi, moments)


def derive_offset_slope(proof: Proof) -> None:
    xi = proof.scalar("ξ_n", positive=True)
    value, slope = proof.define("λ_n", lam(xi)), proof.define("λ′_n", lam_slope(xi))
    proof.claim("the slope of λ", derivative(value, xi), slope)
    proof.step("σ′ = σ(1 − σ)", slope)
    proof.lemma("the slope of one point's terms without w", derivative(offset(xi), xi))
    proof.step("differentiate each", 1 - sigmoid(xi) - sp.S.Half + 2 * xi * value + slope * xi**2)
    proof.step("σ(ξ) = ½ + 2ξλ(ξ)", slope * xi**2)


@dataclass
class BoundedJoint:
    """h(w, ξ) times the prior, with the λ(ξ_n) as the vector `lambdas`."""

    proof: Proof
    Phi: Sym
    t: Sym
    m0: Sym
    S0: Sym
    xi: Sym

    def __post_init__(self) -> None:
        proof, Phi, m0, S0 = self.proof, self.Phi, self.m0, self.S0
        self.w = proof.vector("w", m0.rows)
        self.pull = proof.define("b", inv(S0) * m0 + Phi.T * (self.t - ones(Phi.rows) / 2))
        self.lambdas = proof.define("λ", entrywise(lam, self.xi))
        self.S_N = proof.define("S_N", inv(inv(S0) + 2 * Phi.T * diag(self.lambdas) * Phi))
        self.m_N = proof.define("m_N", self.S_N * self.pull)
        self.offsets = total(entrywise(offset, self.xi))
        self.log_joint = (
            log_h(self.w, Phi, self.t, self.xi, self.lambdas) + normal(self.w, m0, S0).logarithm()
        )

    def derive_bound(self) -> Sym:
        proof, w, m0, S0, m_N, S_N = self.proof, self.w, self.m0, self.S0, self.m_N, self.S_N
        volume = sp.log(det(S_N)) - sp.log(det(S0))
        L = proof.define("L", (volume + quad(m_N, S_N) - quad(m0, S0)) / 2 + self.offsets)
        log_q = normal(w, m_N, S_N).logarithm()
        proof.claim(
            "h times the prior is exp(L) times a density [10.164, corrected]",
            self.log_joint,
            L + log_q,
        )
        rest = self.offsets + normal(sp.ZeroMatrix(*w.shape), m0, S0).logarithm()
        proof.step("collect powers of w", rest + dot(w, self.pull) - quad(w, S_N) / 2)
        proof.step("complete the square", rest + (quad(m_N, S_N) - quad(w - m_N, S_N)) / 2)
        proof.step("supply the normalising constant of N(w | m_N, S_N)", L + log_q)
        return L
