import numpy as np
import sympy as sp

from checker.proof import Proof, Sym, derivative
from exercises.prml.ch10.ex29_dual_of_log import best_slope, log_dual, log_second_derivative


@log_second_derivative.derivation
def derive_curvature(proof: Proof, x: Sym) -> Sym:
    curvature, second = proof.define("f″", -1 / x**2), derivative(derivative(sp.log(x), x), x)
    proof.claim("the second derivative", second, curvature)
    proof.step("differentiate once", derivative(1 / x, x))
    proof.step("and again", curvature)
    proof.claim_sign("ln x is concave", second, "<")
    proof.step("as above", -1 / x**2)
    return curvature


@log_second_derivative.solution
def curvature(x: float) -> float:
    return -1 / x**2


@log_second_derivative.slip
def convex_sign(x: float) -> float:
    """Your second derivative is positive, but the slope of ln x falls as x grows."""
    return 1 / x**2


@log_second_derivative.slip
def first_derivative(x: float) -> float:
    """That is the first derivative."""
    return 1 / x


def _derive_minimiser(proof: Proof, objective: Sym, variable: Sym, other: Sym, name: str) -> Sym:
    """Both of this exercise's minimisations have the slope `other` − 1/`variable`."""
    best = proof.define(name, 1 / other)
    slope = other * (variable - best) / variable
    proof.claim(f"the slope turns from − to + at {name}", derivative(objective, variable), slope)
    proof.step("differentiate", other - 1 / variable)
    proof.step("factorise", slope)
    return best


@log_dual.derivation
def derive_dual(proof: Proof, lam: Sym) -> Sym:
    x = proof.scalar("x", positive=True)
    best = _derive_minimiser(proof, lam * x - sp.log(x), x, lam, "x_best")
    g = proof.define("g", 1 + sp.log(lam))
    proof.claim("the minimum [10.133]", lam * best - sp.log(best), g)
    proof.step("substitute", 1 - sp.log(1 / lam))
    proof.step("ln(1/λ) = −ln λ", g)
    return g


@log_dual.solution
def dual(lam: float) -> float:
    return float(1 + np.log(lam))


@log_dual.slip
def convex_convention(lam: float) -> float:
    """The sign is reversed. [10.133] minimises λx − f(x), not f(x) − λx."""
    return -dual(lam)


@log_dual.slip
def linear_term_left_out(lam: float) -> float:
    """You are off by a constant. What is λx at the minimum?"""
    return float(np.log(lam))


@best_slope.derivation
def derive_slope(proof: Proof, x: Sym) -> Sym:
    lam = proof.scalar("λ", positive=True)
    best = _derive_minimiser(proof, lam * x - 1 - sp.log(lam), lam, x, "λ_best")
    proof.claim("the envelope is ln x [10.132]", best * x - 1 - sp.log(best), sp.log(x))
    proof.step("substitute", -sp.log(1 / x))
    proof.step("ln(1/x) = −ln x", sp.log(x))
    return best


@best_slope.solution
def slope(x: float) -> float:
    return 1 / x


@best_slope.slip
def slope_is_x(x: float) -> float:
    """Your slope grows with x, but the tangents of ln x get flatter."""
    return x


@best_slope.slip
def value_for_slope(x: float) -> float:
    """That is the value of the minimum. Return the λ at which it is reached."""
    return float(np.log(x))
