import numpy as np
import sympy as sp

from checker.model import Array
from checker.proof import Proof, Sym, diag, dot, ones, square
from exercises.prml.ch07.ex02_constraint_constant import Rescaled, rescale
from reference.prml.ch07.svm import SolvedClassifier


@rescale.derivation
def derive(proof: Proof, given: Sym, w: Sym, b: Sym, a: Sym, gamma: Sym) -> tuple[Sym, ...]:
    svm = SolvedClassifier(proof, given)
    w_new, b_new = proof.define("w_new", gamma * w), proof.define("b_new", gamma * b)
    a_new = proof.define("a_new", gamma * a)

    def lagrangian(weights: Sym, bias: Sym, multipliers: Sym, level: Sym) -> Sym:
        return square(weights) / 2 - dot(
            multipliers, svm.scores(weights, bias) - level * ones(a.rows)
        )

    v, c, z = proof.vector("v", w.rows), proof.scalar("c"), proof.vector("z", a.rows)
    scaled = gamma**2 * lagrangian(v, c, z, 1)
    proof.claim(
        "scaling every variable by γ maps saddle points to saddle points",
        lagrangian(gamma * v, gamma * c, gamma * z, gamma),
        scaled,
    )
    proof.step("each term has two factors γ", scaled)

    proof.claim("the new solution is stationary", svm.Phi.T * diag(svm.t) * a_new, w_new)
    proof.step("take out γ, and use [7.8]", gamma * w)
    proof.step("name it", w_new)
    proof.claim(
        "the same constraints are active, now at γ",
        diag(a_new) * svm.scores(w_new, b_new),
        gamma * a_new,
    )
    proof.step("take out γ twice", gamma**2 * diag(a) * svm.scores(w, b))
    proof.step("use [7.16]", gamma * a_new)

    margin, phi = svm.derive_margin(), proof.vector("φ", w.rows)
    distance = (dot(w_new, phi) + b_new) / sp.sqrt(square(w_new))
    unchanged = margin * (dot(w, phi) + b)
    proof.claim("no point's distance from the plane changes", distance, unchanged)
    proof.step("γ cancels", (dot(w, phi) + b) / sp.sqrt(square(w)))
    proof.step("substitute ρ", unchanged)
    return w_new, b_new, a_new, margin


@rescale.solution
def scale(w: Array, b: float, a: Array, gamma: float) -> Rescaled:
    return Rescaled(gamma * w, gamma * b, gamma * a, float(1 / np.linalg.norm(w)))


@rescale.slip
def bias_not_scaled(w: Array, b: float, a: Array, gamma: float) -> Rescaled:
    """You change w and keep b, which moves the plane."""
    return scale(w, b, a, gamma)._replace(b_new=b)


@rescale.slip
def divided(w: Array, b: float, a: Array, gamma: float) -> Rescaled:
    """You scale the wrong way. What is your t_n (w_newᵀφ_n + b_new) at a support vector?"""
    return scale(w, b, a, 1 / gamma)


@rescale.slip
def margin_grows(w: Array, b: float, a: Array, gamma: float) -> Rescaled:
    """Your margin grows with γ. It is a distance: have the plane or the points moved?"""
    return scale(w, b, a, gamma)._replace(margin=float(gamma / np.linalg.norm(w)))


@rescale.slip
def margin_shrinks(w: Array, b: float, a: Array, gamma: float) -> Rescaled:
    """Your margin is 1/‖w_new‖, which supposes that the nearest points still score 1."""
    return scale(w, b, a, gamma)._replace(margin=float(1 / np.linalg.norm(gamma * w)))


@rescale.slip
def multipliers_not_scaled(w: Array, b: float, a: Array, gamma: float) -> Rescaled:
    """You keep the multipliers. Is the Lagrangian still stationary in w with them?"""
    return scale(w, b, a, gamma)._replace(a_new=a)
