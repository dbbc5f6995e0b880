"""EM for the precisions of linear regression: the steps that its derivations share."""

import sympy as sp

from checker.proof import Proof, Sym, derivative, integral, normal, square, trace


def derive_precision(proof: Proof, name: str, count: Sym, expected_square: Sym) -> Sym:
    """The precision of `count` Gaussian errors, from the expectation of their sum of squares."""
    b = proof.scalar("precision", positive=True)
    best = proof.define(name, count / expected_square)
    terms = (count * sp.log(b / (2 * sp.pi)) - b * expected_square) / 2
    slope = count * (1 / b - 1 / best) / 2
    proof.claim(f"Q rises with the precision up to {name}, then falls", derivative(terms, b), slope)
    proof.step("differentiate", (count / b - expected_square) / 2)
    proof.step("take out the number of terms", slope)
    return best


def derive_misfit(proof: Proof, Phi: Sym, t: Sym, m: Sym, S: Sym) -> Sym:
    """E‖t − Φw‖² under N(w | m, S)."""
    w = proof.vector("w", m.rows)
    misfit = square(t - Phi * m) + trace(Phi.T * Phi * S)
    proof.claim("E‖t − Φw‖²", integral(square(t - Phi * w) * normal(w, m, S), w), misfit)
    spread = integral(square(Phi * (w - m)) * normal(w, m, S), w)
    proof.step("expand about w = m; the cross term has mean 0", square(t - Phi * m) + spread)
    proof.step("E[(w − m)(w − m)ᵀ] = S", misfit)
    return misfit
