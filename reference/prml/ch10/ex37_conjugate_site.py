from collections.abc import Callable

import numpy as np
import sympy as sp

from checker.model import Array, reals, vectors
from checker.proof import Proof, Sym, dot, normal, square
from exercises.prml.ch10.ex37_conjugate_site import D, Exponent, Refined, refine_conjugate


def _symbols(given: Callable[..., Sym], name: str) -> list[Sym]:
    def piece(place: int, letter: str) -> Sym:
        return given(
            f"{letter}_{name}",
            vectors(D) if letter == "h" else reals(),
            value=lambda site, factor: {"site": site, "f": factor}[name][place],
        )

    return [piece(*pair) for pair in enumerate("chτ")]


@refine_conjugate.derivation
def derive(
    proof: Proof, given: Callable[..., Sym], m: Sym, v: Sym
) -> tuple[Sym, Sym, Sym, list[Sym]]:
    site, factor = _symbols(given, "site"), _symbols(given, "f")
    theta = proof.vector("θ", m.rows)

    def exponent(c: Sym, h: Sym, tau: Sym) -> Sym:
        return c + dot(h, theta) - tau * square(theta) / 2

    def log_partition(mean: Sym, variance: Sym) -> Sym:
        return (square(mean) / variance + m.rows * sp.log(2 * sp.pi * variance)) / 2

    c, h, tau = (new - old for new, old in zip(factor, site, strict=True))
    v_new = proof.define("v_new", 1 / (1 / v + tau))
    m_new = proof.define("m_new", v_new * (m / v + h))
    log_Z = proof.define("log_Z", c + log_partition(m_new, v_new) - log_partition(m, v))
    log_cavity = normal(theta, m, v).logarithm() - exponent(*site)
    log_scaled = log_Z + normal(theta, m_new, v_new).logarithm()
    proof.claim(
        "f times the cavity is Z times a Gaussian, which matching moments leaves as it is",
        exponent(*factor) + log_cavity,
        log_scaled,
    )
    proof.step("add natural parameters", exponent(c - log_partition(m, v), m / v + h, 1 / v + tau))
    proof.step("complete the square", log_scaled)

    site_new = [*map(proof.define, ("c_new", "h_new", "τ_new"), factor)]
    proof.claim("the new site is f [10.207]", log_scaled - log_cavity, exponent(*site_new))
    proof.step("the cavity cancels", exponent(*site_new))

    proof.claim(
        "so the next cavity is this one times 1/Z, and a second update leaves q_new alone",
        normal(theta, m_new, v_new).logarithm() - exponent(*site_new),
        log_cavity - log_Z,
    )
    proof.step("divide out the new site", log_cavity - log_Z)
    return m_new, v_new, log_Z, site_new


def _log_mass(h: Array, tau: float) -> float:
    """Of exp(hᵀθ − ½τ‖θ‖²)."""
    return float(h @ h / tau + len(h) * np.log(2 * np.pi / tau)) / 2


@refine_conjugate.solution
def solve(m: Array, v: float, site: Exponent, factor: Exponent) -> Refined:
    h, tau = m / v - site[1] + factor[1], 1 / v - site[2] + factor[2]
    log_Z = factor[0] - site[0] + _log_mass(h, tau) - _log_mass(m / v, 1 / v)
    return Refined(h / tau, 1 / tau, log_Z, factor)


@refine_conjugate.slip
def site_not_divided_out(m: Array, v: float, site: Exponent, factor: Exponent) -> Refined:
    """You multiply q itself by f, so the factor counts twice. Divide its site out first."""
    return solve(m, v, (0.0, 0 * m, 0.0), factor)


@refine_conjugate.slip
def old_site_kept(m: Array, v: float, site: Exponent, factor: Exponent) -> Refined:
    """You return the old site. It stays only if it already equals f."""
    return solve(m, v, site, factor)._replace(site_new=site)


@refine_conjugate.slip
def mass_left_out(m: Array, v: float, site: Exponent, factor: Exponent) -> Refined:
    """Your new site has the right shape, but its product with the cavity has mass 1, not Z."""
    right = solve(m, v, site, factor)
    return right._replace(site_new=(factor[0] - right.log_Z, factor[1], factor[2]))


@refine_conjugate.slip
def cavity_normalised(m: Array, v: float, site: Exponent, factor: Exponent) -> Refined:
    """You normalise the cavity, which changes Z and cannot be done when it is flat. Use q/site as
    it stands."""
    right = solve(m, v, site, factor)
    log_cavity_mass = solve(m, v, site, (0.0, 0 * m, 0.0)).log_Z
    return right._replace(log_Z=right.log_Z - log_cavity_mass)
