"""Relevance vector classification: its log posterior [7.109], and the gradient derived."""

import sympy as sp

from checker.proof import Proof, Sym, derivative, diag, dot, entrywise, total
from reference.expressions import sigmoid


def log_posterior(w: Sym, Phi: Sym, t: Sym, alpha: Sym) -> Sym:
    def log_likelihood(label: Sym, z: Sym) -> Sym:
        return label * sp.log(sigmoid(z)) + (1 - label) * sp.log(1 - sigmoid(z))

    return total(entrywise(log_likelihood, t, Phi * w)) - dot(w, diag(alpha) * w) / 2


def derive_gradient(proof: Proof, w: Sym, Phi: Sym, t: Sym, alpha: Sym) -> tuple[Sym, Sym]:
    """Returns the probabilities y and the gradient."""
    h, y = proof.vector("h", w.rows), proof.define("y", entrywise(sigmoid, Phi * w))
    gradient = proof.define("∇P", Phi.T * (t - y) - diag(alpha) * w)
    slope = derivative(log_posterior(w, Phi, t, alpha), w, along=h)
    proof.claim("the gradient along any h [7.110]", slope, dot(h, gradient))
    prior = dot(h, diag(alpha) * w)
    by_point = entrywise(lambda label, p: label * (1 - p) - (1 - label) * p, t, y)
    proof.step("the chain rule, with σ′ = σ(1 − σ)", dot(by_point, Phi * h) - prior)
    proof.step("the products tₙyₙ cancel", dot(t - y, Phi * h) - prior)
    proof.step("collect", dot(h, gradient))
    return y, gradient
