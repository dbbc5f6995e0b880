import numpy as np
import sympy as sp

from checker.model import Array
from checker.proof import Proof, Sym, derivative, dot, entrywise, integral, normal, ones, total
from exercises.prml.ch10.ex33_em_for_xi import q_grad_xi, update_xi
from reference.expressions import logs
from reference.prml.ch10.local_bounds import jj_slope, lam, lam_slope
from reference.prml.ch10.variational_logistic import (
    derive_offset_slope,
    log_h,
    mean_squares,
    offset,
    second_moments,
    slopes,
)


def _derive_gradient(proof: Proof, Phi: Sym, m: Sym, S: Sym, xi: Sym) -> tuple[Sym, Sym]:
    """The gradient of Q, and the second moments in it."""
    N = Phi.rows
    w, t, h = proof.vector("w", m.rows), proof.vector("t", N), proof.vector("h", N)
    lambdas = proof.define("λ", entrywise(lam, xi))
    moments = proof.define("E", second_moments(Phi, m, S))
    Q = total(entrywise(offset, xi)) - dot(lambdas, moments)
    proof.lemma("Q [10.161]", integral(normal(w, m, S) * log_h(w, Phi, t, xi, lambdas), w))
    proof.step("the mean of a_n² is E_n", Q + dot(t - ones(N) / 2, Phi * m))

    derive_offset_slope(proof)
    gradient = proof.define("gradient", slopes(xi, moments))
    proof.claim("its slope along any h [10.162]", derivative(Q, xi, along=h), dot(h, gradient))
    proof.step("only the terms in λ′ are left", dot(h, gradient))
    return gradient, moments


@q_grad_xi.derivation
def derive_gradient(proof: Proof, Phi: Sym, m: Sym, S: Sym, xi: Sym) -> Sym:
    return _derive_gradient(proof, Phi, m, S, xi)[0]


@q_grad_xi.solution
def gradient(Phi: Array, m: Array, S: Array, xi: Array) -> Array:
    return np.asarray(jj_slope(xi) * (xi**2 - mean_squares(Phi, m, S)))


@q_grad_xi.slip
def gradient_negated(Phi: Array, m: Array, S: Array, xi: Array) -> Array:
    """The sign is reversed. Q rises while ξ_n is too small, and λ′ is negative."""
    return -gradient(Phi, m, S, xi)


@q_grad_xi.slip
def mean_left_out_of_the_gradient(Phi: Array, m: Array, S: Array, xi: Array) -> Array:
    """You use the variance of a_n, where Q holds the mean of its square."""
    return gradient(Phi, 0 * m, S, xi)


@update_xi.derivation
def derive_update(proof: Proof, Phi: Sym, m: Sym, S: Sym) -> Sym:
    _, moments = _derive_gradient(proof, Phi, m, S, proof.vector("ξ", Phi.rows))
    u = proof.scalar("ξ_n", positive=True)
    scaled_slope = 8 * u**2 * sp.cosh(u / 2) ** 2 * lam_slope(u)
    proof.lemma("λ′ has the sign of", scaled_slope)
    proof.step("write σ in hyperbolic functions", u - sp.sinh(u))
    proof.claim_sign("that falls from 0, so λ′ < 0", derivative(u - sp.sinh(u), u), "<=")
    proof.step("cosh ξ − 1 is a square", -2 * sp.sinh(u / 2) ** 2)

    xi = proof.define("xi", entrywise(sp.sqrt, moments))
    log_squares = entrywise(lambda xi: sp.log(xi**2), xi)
    proof.claim(
        "so each slope turns from + to − where ξ_n² = E_n [10.163]", log_squares, logs(moments)
    )
    proof.step("take the positive root", logs(moments))
    return xi


@update_xi.solution
def update(Phi: Array, m: Array, S: Array) -> Array:
    return np.sqrt(mean_squares(Phi, m, S))


@update_xi.slip
def root_left_out(Phi: Array, m: Array, S: Array) -> Array:
    """You return ξ², not ξ."""
    return mean_squares(Phi, m, S)


@update_xi.slip
def mean_left_out(Phi: Array, m: Array, S: Array) -> Array:
    """You use the variance of a_n, where Q holds the mean of its square."""
    return update(Phi, 0 * m, S)


@update_xi.slip
def spread_left_out(Phi: Array, m: Array, S: Array) -> Array:
    """You make the bound touch at w = m. The best ξ also allows for the spread of q."""
    return update(Phi, m, 0 * S)
