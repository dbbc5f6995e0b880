import numpy as np

from checker.model import Array
from checker.proof import Proof, Sym, dot, identity, inv
from exercises.prml.ch07.ex17_sparsity_by_woodbury import Factors, S_and_Q
from exercises.prml.ch07.rvm import WEIGHT_PRECISIONS
from reference.prml.ch07.rvm import Regression


@S_and_Q.derivation
def derive(
    proof: Proof, given: Sym, u: Sym, Phi: Sym, Sigma: Sym, t: Sym, beta: Sym
) -> tuple[Sym, Sym]:
    model = Regression(proof, Phi, t, given("alpha", WEIGHT_PRECISIONS), beta)
    A, H, C, one = model.A, model.H, model.C, identity(t.rows)
    woodbury = beta * one - beta**2 * Phi * inv(H) * Phi.T
    proof.claim("the Woodbury form inverts C [C.7]", woodbury * C, one)
    proof.step("βΦᵀC = HA⁻¹Φᵀ", beta * C - beta * Phi * inv(H) * H * inv(A) * Phi.T)
    proof.step("cancel H, and subtract", one)

    proof.assume("Sigma is the posterior covariance [7.83]", inv(H), Sigma)
    results = []
    for name, equation, right in (("S", "7.107", u), ("Q", "7.106", t)):
        shrinkage = beta**2 * dot(Phi.T * u, Sigma * Phi.T * right)
        results.append(proof.define(name, beta * dot(u, right) - shrinkage))
        proof.claim(f"{name} [{equation}]", dot(u, inv(C) * right), results[-1])
        proof.step("substitute the Woodbury form", dot(u, woodbury * right))
        proof.step("multiply out, with H⁻¹ = Sigma", results[-1])
    return results[0], results[1]


@S_and_Q.solution
def factors(u: Array, Phi: Array, Sigma: Array, t: Array, beta: float) -> Factors:
    solved = beta * (u - beta * Phi @ (Sigma @ (u @ Phi)))
    return Factors(solved @ u, solved @ t)


@S_and_Q.slip
def beta_not_squared(u: Array, Phi: Array, Sigma: Array, t: Array, beta: float) -> Factors:
    """Your correction has one factor β too few. Woodbury puts the inverse of β⁻¹I on both sides."""
    return factors(u, Phi, Sigma / beta, t, beta)


@S_and_Q.slip
def correction_added(u: Array, Phi: Array, Sigma: Array, t: Array, beta: float) -> Factors:
    """Your correction has the wrong sign. Columns in the model enlarge C, so what happens to S?"""
    return factors(u, Phi, -Sigma, t, beta)


@S_and_Q.slip
def column_taken_out(u: Array, Phi: Array, Sigma: Array, t: Array, beta: float) -> Factors:
    """When u is in the model you take it out of C, which gives s and q. S and Q use C as it is."""
    S, Q = factors(u, Phi, Sigma, t, beta)
    alpha = np.diag(np.linalg.inv(Sigma) - beta * Phi.T @ Phi)
    own_alpha = alpha[(u == Phi.T).all(axis=1)].min(initial=np.inf)
    return Factors(S / (1 - S / own_alpha), Q / (1 - S / own_alpha))


@S_and_Q.slip
def swapped(u: Array, Phi: Array, Sigma: Array, t: Array, beta: float) -> Factors:
    """S and Q are swapped. Only Q depends on the targets."""
    S, Q = factors(u, Phi, Sigma, t, beta)
    return Factors(Q, S)
