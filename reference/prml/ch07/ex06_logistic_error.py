import numpy as np
import scipy
import sympy as sp

from checker.model import Array
from checker.proof import Proof, Sym, entrywise, ones, square, total
from exercises.prml.ch07.ex06_logistic_error import label_probability, regularised_error
from reference.expressions import sigmoid


def _derive_symmetry(proof: Proof, y: Sym) -> None:
    proof.claim("σ(ty) serves for t = −1 too [7.46]", 1 - sigmoid(y), sigmoid(-y))
    proof.step("use a common denominator", sp.exp(-y) / (1 + sp.exp(-y)))
    proof.step("multiply above and below by exp(y)", sigmoid(-y))


@label_probability.derivation
def derive_probability(proof: Proof, t: Sym, y: Sym) -> Sym:
    _derive_symmetry(proof, y)
    p = proof.define("p", sigmoid(t * y))
    proof.claim("the two labels' probabilities sum to 1", p + sigmoid(-t * y), 1)
    proof.step("the same symmetry, at ty", p + 1 - sigmoid(t * y))
    proof.step("substitute p", 1)
    return p


@label_probability.solution
def probability(t: float, y: float) -> float:
    return float(scipy.special.expit(t * y))


@label_probability.slip
def sign_reversed(t: float, y: float) -> float:
    """You return the probability of the other label. A large y should make t = +1 likely."""
    return probability(-t, y)


@label_probability.slip
def zero_one_formula(t: float, y: float) -> float:
    """You use σᵗ(1 − σ)¹⁻ᵗ, which is for labels 0 and 1. Here the other label is −1."""
    return float(scipy.special.expit(y) ** t * scipy.special.expit(-y) ** (1 - t))


@regularised_error.derivation
def derive_error(proof: Proof, w: Sym, b: Sym, Phi: Sym, t: Sym, lam: Sym) -> Sym:
    _derive_symmetry(proof, proof.scalar("z"))
    y = proof.define("y", Phi * w + b * ones(t.rows))
    losses = entrywise(lambda label, score: sp.log(1 + sp.exp(-label * score)), t, y)
    error = proof.define("error", total(losses) + lam * square(w))

    log_likelihood = total(entrywise(lambda label, score: sp.log(sigmoid(label * score)), t, y))
    proof.claim("the regularised error [7.47, 7.48]", lam * square(w) - log_likelihood, error)
    proof.step("−ln σ(z) = ln(1 + exp(−z)), term by term", lam * square(w) + total(losses))
    proof.step("name the result", error)
    return error


@regularised_error.solution
def error(w: Array, b: float, Phi: Array, t: Array, lam: float) -> float:
    return float(np.logaddexp(0, -t * (Phi @ w + b)).sum() + lam * w @ w)


@regularised_error.slip
def exponent_negated(w: Array, b: float, Phi: Array, t: Array, lam: float) -> float:
    """Your loss grows with t_n y_n. A point far on its own side should cost almost nothing."""
    return error(w, b, Phi, -t, lam)


@regularised_error.slip
def penalty_halved(w: Array, b: float, Phi: Array, t: Array, lam: float) -> float:
    """Your penalty has a factor ½, which this convention does not."""
    return error(w, b, Phi, t, lam / 2)


@regularised_error.slip
def bias_penalised(w: Array, b: float, Phi: Array, t: Array, lam: float) -> float:
    """You penalise b as well. The penalty is on w alone."""
    return error(w, b, Phi, t, lam) + lam * b**2


@regularised_error.slip
def zero_one_cross_entropy(w: Array, b: float, Phi: Array, t: Array, lam: float) -> float:
    """You put labels ±1 into the cross-entropy for labels 0 and 1."""
    y = Phi @ w + b
    return float(t @ np.logaddexp(0, -y) + (1 - t) @ np.logaddexp(0, y) + lam * w @ w)


@regularised_error.slip
def in_bits(w: Array, b: float, Phi: Array, t: Array, lam: float) -> float:
    """Your loss is divided by ln 2. The book does that only to draw it beside the hinge."""
    return float(error(w, b, Phi, t, 0.0) / np.log(2) + lam * w @ w)


@regularised_error.slip
def exponential_overflows(w: Array, b: float, Phi: Array, t: Array, lam: float) -> float:
    """Your exponential overflows at a confident mistake, though its logarithm is modest. See
    np.logaddexp."""
    return float(np.log1p(np.exp(-t * (Phi @ w + b))).sum() + lam * w @ w)
