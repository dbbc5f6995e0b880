"""One observation of the clutter model: its normaliser and moments, derived and computed."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import sympy as sp

from checker.model import Array
from checker.proof import dot, integral, normal, square
from reference.gaussians import log_isotropic

if TYPE_CHECKING:  # A dataclass looks its annotations up, which would import sympy.
    from checker.proof import Proof, Sym


def weigh(x: Array, mean: Array, variance: float, w: float, a: float) -> tuple[float, float]:
    """ln Z, and the probability ρ that x is not clutter."""
    with np.errstate(divide="ignore"):
        signal = np.log(1 - w) + log_isotropic(x, mean, variance + 1)
        log_z = np.logaddexp(signal, np.log(w) + log_isotropic(x, 0.0, a))
    return float(log_z), float(np.exp(signal - log_z))


def matched(x: Array, mean: Array, variance: float, rho: float) -> tuple[Array, float]:
    """The tilted distribution's mean, and its variance per coordinate."""
    gain = variance / (variance + 1)
    shift = gain * (x - mean)
    spread = rho * (1 - rho) * (shift @ shift) / len(x)
    return mean + rho * shift, float(variance - rho * gain * variance + spread)


def bump(theta: Sym, centre: Sym, variance: Sym) -> Sym:
    """A site without its scale."""
    return sp.exp(-square(theta - centre) / (2 * variance))


@dataclass
class Tilted:
    """N(θ | mean, variance·I) times the likelihood of x. `suffix` tells several apart."""

    proof: Proof
    x: Sym
    mean: Sym
    variance: Sym
    w: Sym
    a: Sym
    suffix: str = ""

    def __post_init__(self) -> None:
        x, mean, variance, w = self.x, self.mean, self.variance, self.w
        theta = self.theta = self.proof.vector("θ", x.rows)
        self.signal = (1 - w) * normal(x, mean, variance + 1)
        self.clutter = w * normal(x, 0, self.a)
        self.Z = self._define("Z", self.signal + self.clutter)
        self.cavity = normal(theta, mean, variance)
        self.product = self.cavity * ((1 - w) * normal(x, theta, 1) + self.clutter)
        # What θ would be if x were known to be signal.
        self.gain = variance / (variance + 1)
        self.signal_mean = self._define("μ", mean + self.gain * (x - mean))
        self.posterior = normal(theta, self.signal_mean, self.gain)

    def derive_normaliser(self) -> Sym:
        self._begin(f"the mass is Z{self.suffix}", 1, self.Z)
        self.proof.step("each density in θ has mass 1", self.Z)
        return self.Z

    def derive_moments(self) -> tuple[Sym, Sym]:
        proof, theta, mean, variance = self.proof, self.theta, self.mean, self.variance
        D, offset = self.x.rows, self.x - mean
        rho = self.rho = self._define("ρ", self.signal / self.Z)
        m = self._define("m", mean + rho * self.gain * offset)
        spread = rho * (1 - rho) * self.gain**2 * square(offset) / D
        v = self._define("v", variance - rho * self.gain * variance + spread)
        mixture = rho * self.posterior + (1 - rho) * self.cavity

        h = proof.vector("h", D)
        self._begin(f"the mean along any h is hᵀm{self.suffix}", dot(h, theta) / self.Z, dot(h, m))
        proof.step("the two weights are ρ and 1 − ρ", integral(dot(h, theta) * mixture, theta))
        means = rho * dot(h, self.signal_mean) + (1 - rho) * dot(h, mean)
        proof.step("take each Gaussian's mean", means)
        proof.step("collect", dot(h, m))

        distance = square(theta - m)
        self._begin(f"the trace of the covariance is D·v{self.suffix}", distance / self.Z, D * v)
        proof.step("the two weights are ρ and 1 − ρ", integral(distance * mixture, theta))
        within = D * (rho * self.gain + (1 - rho) * variance)
        between = rho * square(self.signal_mean - m) + (1 - rho) * square(mean - m)
        proof.step("each Gaussian adds its own variance and its distance from m", within + between)
        proof.step(
            "the distances are 1 − ρ and ρ times that between the means", within + D * spread
        )
        proof.step("collect", D * v)
        return m, v

    def _begin(self, title: str, factor: Sym, goal: Sym) -> None:
        self.proof.claim(title, integral(factor * self.product, self.theta), goal)
        split = self.signal * self.posterior + self.clutter * self.cavity
        self.proof.step("complete the square in θ [2.115]", integral(factor * split, self.theta))

    def _define(self, name: str, meaning: Sym) -> Sym:
        return self.proof.define(name + self.suffix, meaning)
