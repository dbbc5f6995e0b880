import numpy as np
import sympy as sp

from checker.model import Array
from checker.proof import Proof, Sym, integral, normal
from exercises.prml.ch07.ex10_evidence import Square, complete_square, rvm_log_evidence
from reference.prml.ch07.rvm import Regression, marginal_covariance, posterior


@complete_square.derivation
def derive_square(proof: Proof, Phi: Sym, t: Sym, alpha: Sym, beta: Sym) -> tuple[Sym, Sym, Sym]:
    model = Regression(proof, Phi, t, alpha, beta)
    model.derive_square()
    return model.m, model.H, model.E0


@complete_square.solution
def completed(Phi: Array, t: Array, alpha: Array, beta: float) -> Square:
    m, _ = posterior(Phi, t, alpha, beta)
    return Square(m, np.diag(alpha) + beta * Phi.T @ Phi, beta * t @ (t - Phi @ m) / 2)


@complete_square.slip
def prior_term_missing(Phi: Array, t: Array, alpha: Array, beta: float) -> Square:
    """Your E0 has only the misfit of the data. Put w = m in the whole of E."""
    m, H, E0 = completed(Phi, t, alpha, beta)
    return Square(m, H, E0 - alpha @ m**2 / 2)


@complete_square.slip
def covariance_for_curvature(Phi: Array, t: Array, alpha: Array, beta: float) -> Square:
    """Your H is the posterior's covariance. The matrix in the square is the Hessian of E."""
    return completed(Phi, t, alpha, beta)._replace(H=posterior(Phi, t, alpha, beta)[1])


@complete_square.slip
def square_not_compensated(Phi: Array, t: Array, alpha: Array, beta: float) -> Square:
    """Your E0 is E(0). Completing the square adds a constant, which must be taken off again."""
    return completed(Phi, t, alpha, beta)._replace(E0=float(beta * t @ t / 2))


@rvm_log_evidence.derivation
def derive_evidence(proof: Proof, Phi: Sym, t: Sym, alpha: Sym, beta: Sym) -> Sym:
    model = Regression(proof, Phi, t, alpha, beta)
    model.derive_factorisation()
    w, L = model.w, proof.define("L", model.log_evidence)
    proof.claim("the evidence [7.84]", sp.log(integral(model.joint, w)), L)
    factorised = sp.exp(L) * normal(w, model.m, model.Sigma)
    proof.step("factorise the joint density", sp.log(integral(factorised, w)))
    proof.step("the density in w has mass 1", L)
    model.derive_marginal()
    return L


@rvm_log_evidence.solution
def evidence(Phi: Array, t: Array, alpha: Array, beta: float) -> float:
    _, H, E0 = completed(Phi, t, alpha, beta)
    volume = len(t) * np.log(beta / (2 * np.pi)) + np.log(alpha).sum() - np.linalg.slogdet(H)[1]
    return float(volume / 2 - E0)


@rvm_log_evidence.slip
def prior_term_left_out(Phi: Array, t: Array, alpha: Array, beta: float) -> float:
    """Your exponent has only the misfit of the data at m. The prior penalises m too."""
    return evidence(Phi, t, alpha, beta) + float(alpha @ posterior(Phi, t, alpha, beta)[0] ** 2) / 2


@rvm_log_evidence.slip
def determinant_inverted(Phi: Array, t: Array, alpha: Array, beta: float) -> float:
    """Your term in ln|H| has the wrong sign. Does a sharper peak hold more mass, or less?"""
    return evidence(Phi, t, alpha, beta) + float(
        np.linalg.slogdet(completed(Phi, t, alpha, beta).H)[1]
    )


@rvm_log_evidence.slip
def prior_not_normalised(Phi: Array, t: Array, alpha: Array, beta: float) -> float:
    """You leave out the prior's normalising constant, which depends on α."""
    return evidence(Phi, t, alpha, beta) - float(np.log(alpha).sum()) / 2


@rvm_log_evidence.slip
def two_pi_left_out(Phi: Array, t: Array, alpha: Array, beta: float) -> float:
    """You leave out a power of 2π. The integral over w cancels only the prior's."""
    return evidence(Phi, t, alpha, beta) + float(len(t) * np.log(2 * np.pi)) / 2


@rvm_log_evidence.slip
def determinant_underflows(Phi: Array, t: Array, alpha: Array, beta: float) -> float:
    """With hundreds of points, an N × N determinant leaves the range of floating point. Stay in
    logarithms; see np.linalg.slogdet."""
    C = marginal_covariance(Phi, alpha, beta)
    return float(-(np.log(np.linalg.det(2 * np.pi * C)) + t @ np.linalg.solve(C, t)) / 2)
