import numpy as np
from numpy.linalg import inv as inverse

from checker.model import Array, Dim, matrices
from checker.proof import Proof, Sym, dot, inv
from exercises.prml.ch06.ex13_fisher_invariance import M, Reparametrised, reparametrise


@reparametrise.derivation
def derive(proof: Proof, given: Sym, g: Sym, F: Sym, J: Sym) -> tuple[Sym, Sym]:
    back = inv(J.T)
    g_new = proof.define("g_new", back * g)
    F_new = proof.define("F_new", back * F * inv(J))

    h = proof.vector("h", g.rows)
    title = "a move h in θ is a move Jh in ψ, and both change ln p alike"
    proof.claim(title, dot(g_new, J * h), dot(g, h))
    proof.step("move J to the left", dot(J.T * g_new, h))
    proof.step("the chain rule g = Jᵀg_new holds", dot(g, h))

    G = given("G", matrices(M, Dim("states")), lambda F: np.linalg.cholesky(F))
    proof.assume("F is a mean of outer products; G has a column √p(x)·g(x) for each x", F, G * G.T)
    proof.claim("the new scores have the information F_new", (back * G) * (back * G).T, F_new)
    proof.step("J does not depend on x, so it leaves the mean", back * F * inv(J))
    proof.step("that is F_new", F_new)

    other = proof.vector("g′", g.rows)
    kernel = dot(g, inv(F) * other)
    proof.claim("the kernel is unchanged", dot(g_new, inv(F_new) * back * other), kernel)
    proof.step("F_new⁻¹ = JF⁻¹Jᵀ, and Jᵀ meets its inverse", dot(g_new, J * inv(F) * other))
    proof.step("Jᵀg_new = g", kernel)
    return g_new, F_new


def _transformed(g: Array, F: Array, matrix: Array) -> Reparametrised:
    return Reparametrised(matrix @ g, matrix @ F @ matrix.T)


@reparametrise.solution
def by_the_chain_rule(g: Array, F: Array, J: Array) -> Reparametrised:
    return _transformed(g, F, inverse(J).T)


@reparametrise.slip
def jacobian_not_inverted(g: Array, F: Array, J: Array) -> Reparametrised:
    """You apply the chain rule in the wrong direction. A derivative in ψ needs ∂θ/∂ψ, and J holds
    ∂ψ/∂θ."""
    return _transformed(g, F, J.T)


@reparametrise.slip
def moved_like_a_step(g: Array, F: Array, J: Array) -> Reparametrised:
    """You transform the score like a step in θ. If ψ = 2θ, is ln p steeper or flatter in ψ?"""
    return _transformed(g, F, J)


@reparametrise.slip
def transpose_missing(g: Array, F: Array, J: Array) -> Reparametrised:
    """Your answer is right only for a symmetric J. Write the chain rule with indices, and see
    which index of J is summed over."""
    return _transformed(g, F, inverse(J))


@reparametrise.slip
def information_unchanged(g: Array, F: Array, J: Array) -> Reparametrised:
    """You leave F as it is. The kernel is invariant, but F is made of scores, and they change."""
    return by_the_chain_rule(g, F, J)._replace(F_new=F)
