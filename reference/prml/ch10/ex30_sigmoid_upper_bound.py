import numpy as np
import scipy
import sympy as sp

from checker.proof import Proof, Sym, derivative
from exercises.prml.ch10.ex30_sigmoid_upper_bound import (
    Bound,
    log_sigmoid_curvature,
    sigmoid_upper_bound,
)
from reference.expressions import sigmoid


def _claim_concave(proof: Proof, x: Sym) -> None:
    proof.claim_sign("ln σ is concave", derivative(derivative(sp.log(sigmoid(x)), x), x), "<")
    proof.step("σ′ = σ(1 − σ)", derivative(1 - sigmoid(x), x))
    proof.step("and again; 1 − σ(x) = σ(−x)", -sigmoid(x) * sigmoid(-x))


@log_sigmoid_curvature.derivation
def derive_curvature(proof: Proof, x: Sym) -> Sym:
    _claim_concave(proof, x)
    curvature = proof.define("f″", -sigmoid(x) * (1 - sigmoid(x)))
    proof.claim("its curvature", derivative(derivative(sp.log(sigmoid(x)), x), x), curvature)
    proof.step("as above", curvature)
    return curvature


@log_sigmoid_curvature.solution
def curvature(x: float) -> float:
    return float(-scipy.special.expit(x) * scipy.special.expit(-x))


@log_sigmoid_curvature.slip
def convex_sign(x: float) -> float:
    """Your curvature is positive, but the slope of ln σ falls from 1 to 0."""
    return -curvature(x)


@log_sigmoid_curvature.slip
def logarithm_left_out(x: float) -> float:
    """That is the second derivative of σ itself, not of ln σ."""
    return float(curvature(x) * np.tanh(x / 2))


@sigmoid_upper_bound.derivation
def derive_bound(proof: Proof, xi: Sym) -> tuple[Sym, Sym]:
    _claim_concave(proof, x := proof.scalar("x"))
    lam = proof.define("lam", sigmoid(-xi))
    g = proof.define("g", -lam * sp.log(lam) - (1 - lam) * sp.log(1 - lam))
    f = sp.log(sigmoid(xi))
    tangent = f + derivative(f, xi) * (x - xi)
    proof.claim("so it lies below its tangent at ξ, of first order [10.137]", tangent, lam * x - g)
    proof.step("the slope is 1 − σ(ξ)", sp.log(1 - lam) + lam * (x - xi))
    proof.step("ξ = ln((1 − λ)/λ)", sp.log(1 - lam) + lam * (x - sp.log((1 - lam) / lam)))
    proof.step("the intercept is a binary entropy [10.135]", lam * x - g)
    return lam, g


@sigmoid_upper_bound.solution
def bound(xi: float) -> Bound:
    lam = scipy.special.expit(-xi)
    return Bound(lam, lam * xi - scipy.special.log_expit(xi))


@sigmoid_upper_bound.slip
def slope_is_the_sigmoid(xi: float) -> Bound:
    """Your bound touches at −ξ. Far to the right, ln σ is almost flat: is your λ small there?"""
    return bound(-xi)


@sigmoid_upper_bound.slip
def intercept_sign(xi: float) -> Bound:
    """Your g has the wrong sign. The exponent is λx − g."""
    lam, g = bound(xi)
    return Bound(lam, -g)


@sigmoid_upper_bound.slip
def entropy_in_bits(xi: float) -> Bound:
    """Your g is in bits. It stands in an exponential, so it needs natural logarithms."""
    lam, g = bound(xi)
    return Bound(lam, g / np.log(2))


@sigmoid_upper_bound.slip
def printed_second_order(xi: float) -> Bound:
    """You take λ and g from a second-order expansion, as the exercise is printed, and the book is
    wrong there: that does not lead to [10.137]. Which expansion of a concave function bounds it?"""
    lam, g = bound(xi)
    return Bound(lam - curvature(xi) * xi, g - curvature(xi) * xi**2 / 2)
