import sympy as sp

from checker.model import Array
from checker.proof import Proof, Sym, square, total
from exercises.prml.ch07.ex04_margin_from_multipliers import margin_from_multipliers
from reference.prml.ch07.svm import SolvedClassifier


@margin_from_multipliers.derivation
def derive(proof: Proof, given: Sym, a: Sym) -> Sym:
    svm = SolvedClassifier(proof, given)
    rho = svm.derive_margin()
    svm.derive_norm()
    result = proof.define("margin", 1 / sp.sqrt(total(a)))
    proof.claim("the margin from the multipliers [7.123]", 1 / rho**2, 1 / result**2)
    proof.step("substitute ρ", square(svm.w))
    proof.step("by the claim above", total(a))
    proof.step("name the result", 1 / result**2)
    return result


@margin_from_multipliers.solution
def margin(a: Array) -> float:
    return float(a.sum() ** -0.5)


@margin_from_multipliers.slip
def root_missing(a: Array) -> float:
    """You return the square of the margin. Which power of ‖w‖ do the multipliers give?"""
    return margin(a) ** 2


@margin_from_multipliers.slip
def full_width(a: Array) -> float:
    """You return the width of the whole gap between the classes. ρ is measured from the plane."""
    return 2 * margin(a)


@margin_from_multipliers.slip
def multipliers_averaged(a: Array) -> float:
    """You average the multipliers. A distant extra point, with a_n = 0, must not change ρ."""
    return margin(a / len(a))


@margin_from_multipliers.slip
def multipliers_squared(a: Array) -> float:
    """You square the multipliers, as if ‖w‖ were ‖a‖. Sum the slackness conditions over n."""
    return margin(a**2)
