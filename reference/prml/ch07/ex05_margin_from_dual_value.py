import numpy as np
import sympy as sp

from checker.model import Array
from checker.proof import Proof, Sym, square, total
from exercises.prml.ch07.ex05_margin_from_dual_value import (
    margin_from_dual_value,
    margin_from_weights,
    optimal_dual_value,
)
from reference.prml.ch07.svm import SolvedClassifier


@margin_from_dual_value.derivation
def derive_from_value(proof: Proof, given: Sym, L: Sym) -> Sym:
    svm = SolvedClassifier(proof, given)
    proof.assume("L is the dual function at the optimum", L, svm.dual_function())
    rho = svm.derive_margin()
    svm.derive_norm()
    result = proof.define("margin", 1 / sp.sqrt(2 * L))
    proof.claim("the margin from the dual value [7.124]", 1 / rho**2, 1 / result**2)
    proof.step("substitute ρ", square(svm.w))
    proof.step("‖w‖² = ∑aₙ", 2 * total(svm.a) - square(svm.w))
    proof.step("expand ‖w‖² by [7.8]", 2 * svm.dual_function())
    proof.step("that is 2L", 1 / result**2)
    return result


@margin_from_dual_value.solution
def from_value(L: float) -> float:
    return float((2 * L) ** -0.5)


@margin_from_dual_value.slip
def factor_two_missing(L: float) -> float:
    """You equate L with ‖w‖². The dual maximum equals the primal minimum: what is minimised?"""
    return from_value(L / 2)


@margin_from_dual_value.slip
def root_missing(L: float) -> float:
    """You return the square of the margin. Check the units of L."""
    return from_value(L) ** 2


@margin_from_weights.derivation
def derive_from_weights(proof: Proof, given: Sym) -> Sym:
    return SolvedClassifier(proof, given).derive_margin()


@margin_from_weights.solution
def from_weights(w: Array) -> float:
    return float(1 / np.linalg.norm(w))


@margin_from_weights.slip
def norm_squared(w: Array) -> float:
    """You divide by ‖w‖². How far is a point with score y from the plane?"""
    return from_weights(w) ** 2


@margin_from_weights.slip
def full_width(w: Array) -> float:
    """You return the width of the whole gap between the classes. ρ is measured from the plane."""
    return 2 * from_weights(w)


@optimal_dual_value.derivation
def derive_value(proof: Proof, given: Sym, a: Sym) -> Sym:
    svm = SolvedClassifier(proof, given)
    svm.derive_norm()
    value = proof.define("value", total(a) / 2)
    proof.claim("the dual function at the optimum", svm.dual_function(), value)
    proof.step("the double sum is ‖w‖², by [7.8]", total(a) - square(svm.w) / 2)
    proof.step("‖w‖² = ∑aₙ", value)
    return value


@optimal_dual_value.solution
def dual_value(a: Array) -> float:
    return float(a.sum() / 2)


@optimal_dual_value.slip
def quadratic_term_dropped(a: Array) -> float:
    """You keep only the linear term of L̃. The quadratic term is not 0 at the optimum."""
    return float(a.sum())


@optimal_dual_value.slip
def kernel_left_out(a: Array) -> float:
    """You take the double sum for ‖a‖². It involves the data, and equals ‖w‖²."""
    return float(a.sum() - a @ a / 2)
