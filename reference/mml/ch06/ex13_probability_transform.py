from collections.abc import Callable

import numpy as np
import sympy as sp

from checker.model import Array, probabilities
from checker.proof import Proof, Sym
from exercises.mml.ch06.ex13_probability_transform import (
    FUNCTIONS,
    Function,
    sample_by_inverse_cdf,
    transformed_density,
)

type Hook = Callable[..., Sym]


@transformed_density.derivation
def derive_density(proof: Proof, y: Sym, pdf: Sym, g_inverse: Sym, g_prime: Sym) -> Sym:
    x = proof.define("x", g_inverse(y))
    density = proof.define("density", pdf(x) / sp.Abs(g_prime(x)))
    # r and s stand for the remainders in the Taylor expansions of F and g about x.
    delta, r, s = proof.scalar("δ", positive=True), proof.scalar("r"), proof.scalar("s")

    def mass_over_length(height: Sym, slope: Sym) -> Sym:
        mass, length = height * delta + r * delta**2, sp.Abs(slope) * delta + s * delta**2
        return sp.Limit(mass / length, delta, 0)

    title = "g carries the mass of [x, x + δ] to an interval at y; divide by its length"
    proof.claim(title, mass_over_length(pdf(x), g_prime(x)), density)
    cancelled = (pdf(x) + r * delta) / (sp.Abs(g_prime(x)) + s * delta)
    proof.step("cancel δ", sp.Limit(cancelled, delta, 0))
    proof.step("the remainders vanish", density)

    f = proof.scalar("f", positive=True)
    proof.claim(
        "F(X) is uniform: the slope of F is the density f itself", mass_over_length(f, f), 1
    )
    proof.step("mass and length agree to first order", 1)
    return density


@transformed_density.solution
def density_at(y: float, pdf: Function, g_inverse: Function, g_prime: Function) -> float:
    x = g_inverse(y)
    return float(pdf(x) / abs(g_prime(x)))


@transformed_density.slip
def jacobian_missing(y: float, pdf: Function, g_inverse: Function, g_prime: Function) -> float:
    """You carry the height over unchanged. It is mass that g preserves, and g stretches lengths."""
    return float(pdf(g_inverse(y)))


@transformed_density.slip
def jacobian_inverted(y: float, pdf: Function, g_inverse: Function, g_prime: Function) -> float:
    """Where g stretches an interval, should the density there rise or fall?"""
    return density_at(y, pdf, g_inverse, lambda x: 1 / g_prime(x))


@transformed_density.slip
def sign_kept(y: float, pdf: Function, g_inverse: Function, g_prime: Function) -> float:
    """Your density is negative when g falls."""
    return float(pdf(g_inverse(y)) / g_prime(g_inverse(y)))


@transformed_density.slip
def slope_taken_at_y(y: float, pdf: Function, g_inverse: Function, g_prime: Function) -> float:
    """You call g_prime at y, but it is a function of x."""
    return density_at(y, pdf, g_inverse, lambda _: g_prime(y))


@sample_by_inverse_cdf.derivation
def derive_sampler(proof: Proof, given: Hook, implements: Hook, quantile: Sym) -> None:
    u, cdf, t = given("u", probabilities()), given("cdf", FUNCTIONS), proof.scalar("t")
    x = proof.define("x", quantile(u))
    proof.assume("quantile is the inverse of F", cdf(x), u)

    title = "quantile rises, so quantile(U) ≤ x just when the uniform U ≤ u; the chance is F(x)"
    proof.claim(title, sp.Integral(1, (t, 0, u)), cdf(x))
    proof.step("the uniform density is 1", u)
    proof.step("F undoes quantile", cdf(x))
    implements(x, lambda quantile, u: _at_levels(quantile, u))


def _at_levels(quantile: Function, levels: Array) -> Array:
    return np.asarray(quantile(levels))


@sample_by_inverse_cdf.solution
def sample(quantile: Function, n: int, rng: np.random.Generator) -> Array:
    return _at_levels(quantile, rng.random(n))


@sample_by_inverse_cdf.slip
def still_uniform(quantile: Function, n: int, rng: np.random.Generator) -> Array:
    """Your draws are uniform on [0, 1]. That is the distribution of F(X), not of X."""
    return rng.random(n)


@sample_by_inverse_cdf.slip
def evenly_spaced(quantile: Function, n: int, rng: np.random.Generator) -> Array:
    """Your values have the right histogram, but each tells you the next. Draws must be
    independent."""
    return _at_levels(quantile, (np.arange(n) + 0.5) / n)
