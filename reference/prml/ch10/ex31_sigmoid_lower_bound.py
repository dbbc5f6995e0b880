import numpy as np
import scipy
import sympy as sp

from checker.proof import Proof, Sym, derivative
from exercises.prml.ch10.ex31_sigmoid_lower_bound import (
    Curvatures,
    curvatures,
    jj_lambda,
    sigmoid_lower_bound,
)
from reference.expressions import sigmoid
from reference.prml.ch10.local_bounds import jj, jj_slope


def _f(x: Sym) -> Sym:
    return -sp.log(sp.exp(x / 2) + sp.exp(-x / 2))


def _in_y(function: Sym, x: Sym) -> Sym:
    """The derivative in y = x², by the chain rule."""
    return derivative(function, x) / (2 * x)


def _lambda(x: Sym) -> Sym:
    return sp.tanh(x / 2) / (4 * x)


def _curvature_in_y(x: Sym) -> Sym:
    return (sp.sinh(x) - x) / (16 * x**3 * sp.cosh(x / 2) ** 2)


@curvatures.derivation
def derive_curvatures(proof: Proof, x: Sym) -> tuple[Sym, Sym]:
    second = derivative(derivative(_f(x), x), x)
    d2f_dx2 = proof.define("d2f_dx2", -1 / (4 * sp.cosh(x / 2) ** 2))
    proof.claim("the curvature in x", second, d2f_dx2)
    proof.step("differentiate once", derivative(-sp.tanh(x / 2) / 2, x))
    proof.step("and again", d2f_dx2)
    proof.claim_sign("f is concave in x", second, "<")
    proof.step("as above", -1 / (4 * sp.cosh(x / 2) ** 2))

    at_zero = sp.Rational(1, 96), sp.Eq(x, 0)
    d2f_dy2 = proof.define("d2f_dy2", sp.Piecewise(at_zero, (_curvature_in_y(x), True)))
    with proof.case(sp.Ne(x, 0)):
        proof.claim("the curvature in y", _in_y(_in_y(_f(x), x), x), d2f_dy2)
        proof.step("differentiate once", _in_y(-_lambda(x), x))
        proof.step("and again", d2f_dy2)
    with proof.case(sp.Eq(x, 0)):
        y = proof.scalar("y", positive=True)
        proof.claim("its limit at 0", sp.Limit(_curvature_in_y(sp.sqrt(y)), y, 0), d2f_dy2)
        proof.step("sinh x − x begins with x³/6", d2f_dy2)
    proof.claim_sign(
        "F is convex: sinh x − x rises through 0, so it has the sign of x³",
        derivative(sp.sinh(x) - x, x),
        ">=",
    )
    proof.step("cosh x − 1 is a square", 2 * sp.sinh(x / 2) ** 2)
    return d2f_dx2, d2f_dy2


@curvatures.solution
def both_curvatures(x: float) -> Curvatures:
    return Curvatures(-1 / (2 * np.cosh(x / 2)) ** 2, -jj_slope(x) / (2 * x) if x else 1 / 96)


@curvatures.slip
def chain_rule_once(x: float) -> Curvatures:
    """Your second derivative in y converts from x only once. Each d/dy brings its own factor."""
    d2f_dx2, d2f_dy2 = both_curvatures(x)
    return Curvatures(d2f_dx2, 2 * x * d2f_dy2)


@curvatures.slip
def curvature_undefined_at_zero(x: float) -> Curvatures:
    """At x = 0 your formula is 0/0. Expand its numerator in a series to find the limit."""
    return both_curvatures(x)._replace(d2f_dy2=-jj_slope(x) / (2 * x))


def _derive_lambda(proof: Proof, xi: Sym) -> Sym:
    lam = proof.define("λ", sp.Piecewise((sp.Rational(1, 8), sp.Eq(xi, 0)), (_lambda(xi), True)))
    with proof.case(sp.Ne(xi, 0)):
        proof.claim("λ is minus the slope in y, not the slope [10.141]", -_in_y(_f(xi), xi), lam)
        proof.step("f′(x) = −tanh(x/2)/2", lam)
    with proof.case(sp.Eq(xi, 0)):
        u = proof.scalar("u")
        proof.claim("its limit at 0", sp.Limit(_lambda(u), u, 0), lam)
        proof.step("tanh u begins with u", lam)
    return lam


@jj_lambda.derivation
def derive_lambda(proof: Proof, xi: Sym) -> Sym:
    return _derive_lambda(proof, xi)


@jj_lambda.solution
def coefficient(xi: float) -> float:
    return float(jj(xi)) if xi else 1 / 8


@jj_lambda.slip
def printed_lambda(xi: float) -> float:
    """You follow [10.141] as printed, and the book is wrong there: with that λ, [10.144] is no
    lower bound. Compare the tangent's slope with the coefficient of y in the statement."""
    return -coefficient(xi)


@jj_lambda.slip
def lambda_doubled(xi: float) -> float:
    """Your λ is twice too large. Both f′ and dx/dy hold a factor ½."""
    return 2 * coefficient(xi)


@jj_lambda.slip
def lambda_undefined_at_zero(xi: float) -> float:
    """At ξ = 0 your formula is 0/0. Return its limit there."""
    return float(jj(xi))


@sigmoid_lower_bound.derivation
def derive_bound(proof: Proof, x: Sym, xi: Sym) -> Sym:
    lam = _derive_lambda(proof, xi)
    proof.claim("ln σ is f with a linear term [10.138]", sigmoid(x), sp.exp(x / 2 + _f(x)))
    proof.step("take e^(−x/2) out of 1 + e^(−x)", sp.exp(x / 2 + _f(x)))

    drop = lam * (x**2 - xi**2)
    bound = proof.define("bound", sigmoid(xi) * sp.exp((x - xi) / 2 - drop))
    proof.claim("the tangent in place of f [10.144]", sp.exp(x / 2 + _f(xi) - drop), bound)
    proof.step("f(ξ) = ln σ(ξ) − ξ/2", bound)
    proof.claim("it touches at x = −ξ as well as at ξ", sigmoid(xi) * sp.exp(-xi), sigmoid(-xi))
    proof.step("multiply above and below by e^ξ", sigmoid(-xi))
    return bound


def _bound_with(lam: float, x: float, xi: float) -> float:
    return float(scipy.special.expit(xi) * np.exp((x - xi) / 2 - lam * (x**2 - xi**2)))


@sigmoid_lower_bound.solution
def lower_bound(x: float, xi: float) -> float:
    return _bound_with(coefficient(xi), x, xi)


@sigmoid_lower_bound.slip
def printed_bound(x: float, xi: float) -> float:
    """You put the λ of [10.141], as printed, into [10.144], and the book is wrong there. Your
    bound grows without limit in x, and σ does not."""
    return _bound_with(-coefficient(xi), x, xi)


@sigmoid_lower_bound.slip
def linear_term_left_out(x: float, xi: float) -> float:
    """Your bound is even in x, and σ is not. ln σ(x) and f(x) differ by a term."""
    return float(lower_bound(x, xi) * np.exp((xi - x) / 2))


@sigmoid_lower_bound.slip
def bound_undefined_at_zero(x: float, xi: float) -> float:
    """At ξ = 0 your λ is 0/0. Use its limit there."""
    return _bound_with(jj(xi), x, xi)
