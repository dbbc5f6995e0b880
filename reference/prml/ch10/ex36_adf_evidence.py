import math
from collections.abc import Callable, Iterator

import numpy as np
import sympy as sp

from checker.model import Array
from checker.proof import Proof, Sym, integral, normal
from exercises.prml.ch10.ex36_adf_evidence import adf_log_evidence
from reference.prml.ch10.clutter import Tilted, matched, weigh


@adf_log_evidence.derivation(N=2)
def derive(proof: Proof, X: list[Sym], w: Sym, a: Sym, b: Sym) -> Sym:
    theta = proof.vector("θ", X[0].rows)
    mean, variance = sp.ZeroMatrix(*theta.shape), b
    prior = q = normal(theta, mean, variance)
    masses, sites = [], []
    for j, x in enumerate(X, start=1):
        # The site is still 1, so the cavity is the current q.
        tilted = Tilted(proof, x, mean, variance, w, a, suffix=f"_{j}")
        masses.append(tilted.derive_normaliser())
        mean, variance = tilted.derive_moments()
        q_old, q = q, normal(theta, mean, variance)
        sites.append(proof.define(f"site_{j}", masses[-1] * q / q_old))

    total = proof.define("log_evidence", sum(map(sp.log, masses)))
    proof.claim("the evidence [10.243]", sp.log(integral(prior * sp.Mul(*sites), theta)), total)
    proof.step("each site cancels the q before it", sp.log(integral(sp.Mul(*masses) * q, theta)))
    proof.step("the last q has mass 1", total)
    return total


Update = Callable[[Array, Array, float, float], tuple[Array, float]]


def _log_masses(
    X: Array, w: float, a: float, b: float, update: Update = matched
) -> Iterator[float]:
    mean, variance = np.zeros(X.shape[1]), b
    for x in X:
        log_z, rho = weigh(x, mean, variance, w, a)
        yield log_z
        mean, variance = update(x, mean, variance, rho)


@adf_log_evidence.solution
def solve(X: Array, w: float, a: float, b: float) -> float:
    return sum(_log_masses(X, w, a, b))


@adf_log_evidence.slip
def mass_after_the_update(X: Array, w: float, a: float, b: float) -> float:
    """You take each Z after q has absorbed that same observation, so it is counted twice."""
    mean, variance, total = np.zeros(X.shape[1]), b, 0.0
    for x in X:
        mean, variance = matched(x, mean, variance, weigh(x, mean, variance, w, a)[1])
        total += weigh(x, mean, variance, w, a)[0]
    return total


@adf_log_evidence.slip
def never_updated(X: Array, w: float, a: float, b: float) -> float:
    """Every Z is taken under the prior. Each observation should change q for the next."""
    return sum(_log_masses(X, w, a, b, lambda x, mean, variance, rho: (mean, variance)))


@adf_log_evidence.slip
def new_mean_in_the_variance(X: Array, w: float, a: float, b: float) -> float:
    """Your variance update uses the mean that you have just updated. Both use the old one."""

    def update(x: Array, mean: Array, variance: float, rho: float) -> tuple[Array, float]:
        mean = matched(x, mean, variance, rho)[0]
        return mean, matched(x, mean, variance, rho)[1]

    return sum(_log_masses(X, w, a, b, update))


@adf_log_evidence.slip
def last_mass_only(X: Array, w: float, a: float, b: float) -> float:
    """You return the last observation's ln Z alone. Every observation contributes."""
    return [*_log_masses(X, w, a, b)][-1]


@adf_log_evidence.slip
def product_underflows(X: Array, w: float, a: float, b: float) -> float:
    """A product of hundreds of densities underflows to 0. Take the logarithms sooner."""
    return float(np.log(np.prod(np.exp([*_log_masses(X, w, a, b)]))))


@adf_log_evidence.slip
def logarithm_of_zero(X: Array, w: float, a: float, b: float) -> float:
    """Your function breaks when w is exactly 0 or 1, where one of the two weights is 0."""
    math.log(w * (1 - w))
    return solve(X, w, a, b)
