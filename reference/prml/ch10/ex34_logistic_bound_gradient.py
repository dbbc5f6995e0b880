import numpy as np
import sympy as sp

from checker.model import Array
from checker.proof import Proof, Sym, derivative, det, diag, dot, entrywise, trace
from exercises.prml.ch10.ex34_logistic_bound_gradient import bound_grad_xi
from reference.prml.ch10.local_bounds import jj, jj_slope, lam_slope
from reference.prml.ch10.variational_logistic import (
    BoundedJoint,
    derive_offset_slope,
    mean_squares,
    posterior,
    second_moments,
    slopes,
)


@bound_grad_xi.derivation
def derive(proof: Proof, Phi: Sym, t: Sym, m0: Sym, S0: Sym, xi: Sym) -> Sym:
    joint = BoundedJoint(proof, Phi, t, m0, S0, xi)
    L, m_N, S_N, lambdas = joint.derive_bound(), joint.m_N, joint.S_N, joint.lambdas
    derive_offset_slope(proof)

    h, k = proof.vector("h", xi.rows), proof.vector("k", xi.rows)
    moments = proof.define("E", second_moments(Phi, m_N, S_N))
    proof.lemma("L's slope in the λ(ξ_n) of S_N, along any k", derivative(L, lambdas, along=k))
    moving = (sp.log(det(S_N)) + dot(joint.pull, S_N * joint.pull)) / 2
    proof.step("m_NᵀS_N⁻¹m_N is bᵀS_N b, and b holds no λ", derivative(moving, lambdas, along=k))
    of_precision = 2 * Phi.T * diag(k) * Phi
    proof.step(
        "d ln|A| = Tr(A⁻¹dA) [3.117] and dA⁻¹ = −A⁻¹ dA A⁻¹, for A = S_N⁻¹",
        -(trace(S_N * of_precision) + dot(m_N, of_precision * m_N)) / 2,
    )
    proof.step("both are sums over the points", -dot(k, moments))

    gradient = proof.define("gradient", slopes(xi, moments))
    change = proof.define("dλ", diag(entrywise(lam_slope, xi)) * h)
    proof.claim(
        "by the chain rule, L's slope in ξ along any h; it is 0 where ξ_n² = E_n [10.163]",
        derivative(joint.offsets, xi, along=h) - dot(change, moments),
        dot(h, gradient),
    )
    squares = entrywise(lambda xi: xi**2, xi)
    proof.step("the terms without w leave λ′ξ²", dot(change, squares) - dot(change, moments))
    proof.step("take out λ′(ξ_n)", dot(h, gradient))
    return gradient


@bound_grad_xi.solution
def solve(Phi: Array, t: Array, m0: Array, S0: Array, xi: Array) -> Array:
    return np.asarray(jj_slope(xi) * (xi**2 - mean_squares(Phi, *posterior(Phi, t, m0, S0, xi))))


@bound_grad_xi.slip
def posterior_held_constant(Phi: Array, t: Array, m0: Array, S0: Array, xi: Array) -> Array:
    """You differentiate only the sum over the points. The mean and covariance that come from
    completing the square depend on ξ too."""
    return np.asarray(jj_slope(xi) * xi**2)


@bound_grad_xi.slip
def mean_left_out(Phi: Array, t: Array, m0: Array, S0: Array, xi: Array) -> Array:
    """You differentiate the determinant, but not the quadratic form in the posterior mean."""
    _, S_N = posterior(Phi, t, m0, S0, xi)
    return np.asarray(jj_slope(xi) * (xi**2 - mean_squares(Phi, 0 * m0, S_N)))


@bound_grad_xi.slip
def printed_bound_differentiated(Phi: Array, t: Array, m0: Array, S0: Array, xi: Array) -> Array:
    """You differentiate [10.164] as printed, and the book is wrong there: three of its signs are
    reversed. Complete the square yourself first."""
    m_N, S_N = posterior(Phi, t, m0, S0, xi)
    squares = (Phi @ m_N) ** 2 - mean_squares(Phi, 0 * m_N, S_N) - xi**2
    return np.asarray(jj_slope(xi) * squares - 4 * xi * jj(xi))
