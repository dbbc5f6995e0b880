import numpy as np
import sympy as sp

from checker.model import Array
from checker.proof import Proof, Sym, derivative, dot, identity, inv, normal
from exercises.prml.ch06.ex25_newton_step import newton_step
from reference.prml.ch06.gp_classification import define_fitted, fitted, log_likelihood


@newton_step.derivation
def derive(proof: Proof, a: Sym, t: Sym, C: Sym) -> Sym:
    h, u = proof.vector("h", a.rows), proof.vector("u", a.rows)
    s, W = define_fitted(proof, a)
    psi = sp.log(normal(a, 0, C)) + log_likelihood(a, t)
    slope, precision = t - s - inv(C) * a, W + inv(C)

    proof.claim("the gradient [6.81], along any h", derivative(psi, a, along=h), dot(h, slope))
    proof.step("the derivative of ln(1 + eᶻ) is σ(z)", dot(h, slope))
    bend = derivative(dot(h, slope), a, along=u)
    proof.claim("the Hessian [6.82], between any h and u", bend, -dot(h, precision * u))
    proof.step("σ′ = σ(1 − σ)", -dot(h, precision * u))

    a_new = proof.define("a_new", C * inv(identity(a.rows) + W * C) * (t - s + W * a))
    proof.claim("the Newton step [6.83]", a + inv(precision) * slope, a_new)
    proof.step("bring a under the inverse", inv(precision) * (precision * a + slope))
    proof.step("C⁻¹a cancels", inv(precision) * (t - s + W * a))
    proof.step("(W + C⁻¹)C = I + WC", a_new)
    return a_new


@newton_step.solution
def step(a: Array, t: Array, C: Array) -> Array:
    s, W = fitted(a)
    return np.asarray(C @ np.linalg.solve(np.eye(len(a)) + W @ C, t - s + W @ a))


@newton_step.slip
def product_swapped(a: Array, t: Array, C: Array) -> Array:
    """Inside your inverse, W and C are in the wrong order, and they do not commute. On which side
    did you take C out of the Hessian?"""
    s, W = fitted(a)
    return np.asarray(C @ np.linalg.solve(np.eye(len(a)) + C @ W, t - s + W @ a))


@newton_step.slip
def current_point_dropped(a: Array, t: Array, C: Array) -> Array:
    """Your step is right only from a = 0. When a is brought under the inverse, just one of its two
    terms cancels."""
    s, W = fitted(a)
    return np.asarray(C @ np.linalg.solve(np.eye(len(a)) + W @ C, t - s))


@newton_step.slip
def fixed_point_map(a: Array, t: Array, C: Array) -> Array:
    """You iterate the condition that holds at the mode. Newton's step uses the curvature too."""
    return np.asarray(C @ (t - fitted(a)[0]))


@newton_step.slip
def inverts_the_prior(a: Array, t: Array, C: Array) -> Array:
    """Your step is right while C has an inverse. Find a form that does without it."""
    s, W = fitted(a)
    return np.linalg.solve(W + np.linalg.inv(C), t - s + W @ a)
