"""Variational linear regression: the terms of its bound, derived and computed."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import scipy
import sympy as sp

from checker.model import Array
from checker.proof import det, expectation, integral, normal, square, trace
from reference.expressions import log_gamma
from reference.prml.ch10.precision_densities import log_spherical, with_gamma_means

if TYPE_CHECKING:  # A dataclass looks its annotations up, which would import sympy.
    from checker.proof import Proof, Sym


def gamma_means(shape: float, rate: float) -> tuple[float, float]:
    """E[τ] and E[ln τ]."""
    return shape / rate, scipy.special.digamma(shape) - np.log(rate)


def squared_error(Phi: Array, t: Array, m: Array, S: Array) -> float:
    """E‖t − Φw‖²."""
    return float(np.sum((t - Phi @ m) ** 2) + np.sum(Phi @ S * Phi))


def squared_length(m: Array, S: Array) -> float:
    """E‖w‖²."""
    return float(m @ m + np.trace(S))


def gaussian_term(squares: float, size: int, precision: float, log_precision: float) -> float:
    """E[ln N(x | 0, I/τ)], from E‖x‖², E[τ] and E[ln τ]."""
    return float(size * (log_precision - np.log(2 * np.pi)) - precision * squares) / 2


def gamma_term(a: float, b: float, shape: float, rate: float) -> float:
    """The mean of ln Gam(· | shape, rate) under Gam(a, b)."""
    mean, mean_log = gamma_means(a, b)
    constant = shape * np.log(rate) - scipy.special.gammaln(shape)
    return float(constant + (shape - 1) * mean_log - rate * mean)


def gaussian_entropy(S: Array) -> float:
    return float(np.linalg.slogdet(2 * np.pi * S)[1] + len(S)) / 2


def log_mean_excess(shape: float) -> float:
    """ln E[τ] − E[ln τ], by which a slip that confuses them is off."""
    return float(np.log(shape) - scipy.special.digamma(shape))


def misprint_excess(a: float, a0: float) -> float:
    """The printed [10.110] less the right one."""
    return float(scipy.special.gammaln(a0) - scipy.special.gammaln(a))


@dataclass
class Expectations:
    """Means under q(w) = N(m, S) and under a Gamma factor, each with its steps."""

    proof: Proof
    Phi: Sym
    t: Sym
    m: Sym
    S: Sym

    def __post_init__(self) -> None:
        proof, Phi, t, m, S = self.proof, self.Phi, self.t, self.m, self.S
        w = self.w = proof.vector("w", m.rows)
        self.q = normal(w, m, S)
        self.R = proof.define("R", square(t - Phi * m) + trace(Phi.T * Phi * S))
        self.W = proof.define("W", square(m) + trace(S))

    def log_likelihood(self, beta: Sym) -> Sym:
        """E_w[ln p(t | w, β)]."""
        errors = self.t - self.Phi * self.w
        return self._over_w("ln p(t | w, β)", errors, beta, self.R)

    def log_weight_prior(self, alpha: Sym) -> Sym:
        """E_w[ln p(w | α)]."""
        return self._over_w("ln p(w | α)", self.w, alpha, self.W)

    def _over_w(self, name: str, errors: Sym, precision: Sym, squares: Sym) -> Sym:
        log_density = log_spherical(square(errors), errors.rows, precision)
        averaged = log_spherical(squares, errors.rows, precision)
        self.proof.lemma(f"{name}, averaged over w", integral(self.q * log_density, self.w))
        self.proof.step("a mean square is the square at m, plus a trace with S", averaged)
        return averaged

    def over_gamma(self, name: str, title: str, affine: Sym, tau: Sym, a: Sym, b: Sym) -> Sym:
        term = self.proof.define(name, with_gamma_means(affine, tau, a, b))
        self.proof.claim(title, expectation(affine, tau, "Gamma", a, b), term)
        self.proof.step(f"E[{tau}] = {a}/{b}, and E[ln {tau}] = ψ({a}) − ln {b}", term)
        return term

    def weight_terms(self, a: Sym, b: Sym, a0: Sym, b0: Sym) -> list[Sym]:
        """U2 to U5, which do not involve the noise."""
        proof, M, alpha = self.proof, self.m.rows, self.proof.scalar("α", positive=True)
        weights, prior = self.log_weight_prior(alpha), log_gamma(alpha, a0, b0)
        U2 = self.over_gamma("U2", "E[ln p(w | α)] [10.109]", weights, alpha, a, b)
        U3 = self.over_gamma("U3", "E[ln p(α)] [10.110, corrected]", prior, alpha, a, b)

        U4 = proof.define("U4", (sp.log(det(self.S)) + M * (1 + sp.log(2 * sp.pi))) / 2)
        proof.claim("−E[ln q(w)] [10.111]", -integral(self.q * self.q.logarithm(), self.w), U4)
        proof.step("the quadratic form has the mean Tr(S⁻¹S) = M", U4)
        U5 = self.over_gamma("U5", "−E[ln q(α)] [10.112]", -log_gamma(alpha, a, b), alpha, a, b)
        return [U2, U3, U4, U5]
