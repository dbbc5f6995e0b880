import numpy as np
import scipy

from checker.model import Array
from checker.proof import Proof, Sym, derivative, diag, dot, entrywise
from exercises.prml.ch07.ex18_classifier_derivatives import grad_log_posterior, hess_log_posterior
from reference.prml.ch07.rvm_classifier import derive_gradient


@grad_log_posterior.derivation
def derive_first(proof: Proof, w: Sym, Phi: Sym, t: Sym, alpha: Sym) -> Sym:
    return derive_gradient(proof, w, Phi, t, alpha)[1]


@grad_log_posterior.solution
def gradient(w: Array, Phi: Array, t: Array, alpha: Array) -> Array:
    return np.asarray((t - scipy.special.expit(Phi @ w)) @ Phi - alpha * w)


@grad_log_posterior.slip
def gradient_of_the_error(w: Array, Phi: Array, t: Array, alpha: Array) -> Array:
    """Your sign is reversed: that is the gradient of the error function, −P."""
    return -gradient(w, Phi, t, alpha)


@grad_log_posterior.slip
def gradient_of_the_likelihood(w: Array, Phi: Array, t: Array, alpha: Array) -> Array:
    """You differentiate the log likelihood alone. The prior depends on w too."""
    return gradient(w, Phi, t, 0 * alpha)


@hess_log_posterior.derivation
def derive_second(proof: Proof, w: Sym, Phi: Sym, t: Sym, alpha: Sym) -> Sym:
    y, gradient = derive_gradient(proof, w, Phi, t, alpha)
    h, k = proof.vector("h", w.rows), proof.vector("k", w.rows)
    B = proof.define("B", diag(entrywise(lambda p: p * (1 - p), y)))
    hessian = proof.define("∇∇P", -(Phi.T * B * Phi + diag(alpha)))
    proof.claim(
        "the Hessian along any h and k [7.111]",
        derivative(dot(h, gradient), w, along=k),
        dot(h, hessian * k),
    )
    proof.step(
        "y moves by BΦk, since σ′ = σ(1 − σ)", -dot(Phi * h, B * Phi * k) - dot(h, diag(alpha) * k)
    )
    proof.step("collect", dot(h, hessian * k))
    return hessian


@hess_log_posterior.solution
def hessian(w: Array, Phi: Array, t: Array, alpha: Array) -> Array:
    z = Phi @ w
    return np.asarray(
        -(Phi.T * scipy.special.expit(z) * scipy.special.expit(-z)) @ Phi - np.diag(alpha)
    )


@hess_log_posterior.slip
def hessian_of_the_error(w: Array, Phi: Array, t: Array, alpha: Array) -> Array:
    """Your sign is reversed. P is concave, so its Hessian is negative definite."""
    return -hessian(w, Phi, t, alpha)


@hess_log_posterior.slip
def hessian_of_the_likelihood(w: Array, Phi: Array, t: Array, alpha: Array) -> Array:
    """You differentiate the log likelihood alone. The prior adds curvature too."""
    return hessian(w, Phi, t, 0 * alpha)


@hess_log_posterior.slip
def sigmoid_for_its_slope(w: Array, Phi: Array, t: Array, alpha: Array) -> Array:
    """You weight point n by y_n. What is the derivative of the sigmoid?"""
    return np.asarray(-(Phi.T * scipy.special.expit(Phi @ w)) @ Phi - np.diag(alpha))
