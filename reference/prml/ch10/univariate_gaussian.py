"""A Gaussian of unknown mean and precision [10.21–10.23]: its updates in symbols."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import sympy as sp

from checker.model import positives, reals
from checker.proof import ones, square, total
from reference.expressions import log_gamma
from reference.prml.ch10.precision_densities import log_spherical

if TYPE_CHECKING:  # A dataclass looks its annotations up, which would import sympy.
    from checker.proof import Proof, Sym


def prior_symbols(given: Callable[..., Sym]) -> list[Sym]:
    return [
        given("mu0", reals(), value=lambda prior: prior[0]),
        given("lam0", positives(), value=lambda prior: prior[1]),
        given("a0", positives(), value=lambda prior: prior[2]),
        given("b0", positives(), value=lambda prior: prior[3]),
    ]


@dataclass(frozen=True)
class Posterior:
    """The data enter through their number, mean and variance."""

    proof: Proof
    N: Sym
    xbar: Sym
    s2: Sym
    mu0: Sym
    lam0: Sym
    a0: Sym
    b0: Sym

    @classmethod
    def of_sample(cls, proof: Proof, given: Callable[..., Sym], x: Sym) -> Self:
        N, mu = x.rows, proof.scalar("μ")
        xbar = proof.define("xbar", total(x) / N)
        s2 = proof.define("s2", square(x - xbar * ones(N)) / N)
        proof.lemma("the data's squared distance from any μ", square(x - mu * ones(N)))
        proof.step("deviations from xbar sum to 0", N * s2 + N * (xbar - mu) ** 2)
        return cls(proof, N, xbar, s2, *prior_symbols(given))

    def squares(self, mu: Sym) -> Sym:
        """All that multiplies −τ/2 in the likelihood and in p(μ | τ)."""
        return self.N * (self.s2 + (self.xbar - mu) ** 2) + self.lam0 * (mu - self.mu0) ** 2

    def log_joint(self, mu: Sym, tau: Sym) -> Sym:
        likelihood = log_spherical(self.N * (self.s2 + (self.xbar - mu) ** 2), self.N, tau)
        mean_prior = log_spherical(self.lam0 * (mu - self.mu0) ** 2, 1, tau) + sp.log(self.lam0) / 2
        return likelihood + mean_prior + log_gamma(tau, self.a0, self.b0)

    def q_mu(self, E_tau: Sym) -> tuple[Sym, Sym]:
        """[10.26, 10.27]."""
        count = self.lam0 + self.N
        return (self.lam0 * self.mu0 + self.N * self.xbar) / count, count * E_tau

    def q_tau(self, mu_N: Sym, lam_N: Sym) -> tuple[Sym, Sym]:
        """[10.29, corrected, and 10.30]."""
        spread = (self.N + self.lam0) / lam_N
        return self.a0 + (self.N + 1) / 2, self.b0 + (self.squares(mu_N) + spread) / 2

    def derive_fixed_point(self) -> Sym:
        """E[τ] where neither factor changes."""
        proof, N, lam0 = self.proof, self.N, self.lam0
        guess = proof.scalar("E", positive=True)
        C = proof.define("C", N * self.s2 + lam0 * N * (self.xbar - self.mu0) ** 2 / (lam0 + N))
        a_N, b_N = self.q_tau(*self.q_mu(guess))
        proof.lemma("after both updates from E[τ] = E, E·b_N is linear in E", guess * b_N)
        proof.step("the squares at μ_N make C", guess * (self.b0 + C / 2) + sp.S.Half)

        E_tau = proof.define("E_tau", (self.a0 + N / 2) / (self.b0 + C / 2))
        _, b_N = self.q_tau(*self.q_mu(E_tau))
        proof.claim("so E = a_N/b_N has the one solution E_tau", E_tau * b_N, a_N)
        proof.step("as above", E_tau * (self.b0 + C / 2) + sp.S.Half)
        proof.step("the half from q(μ) makes up the N + 1 halves of a_N", a_N)
        return E_tau
