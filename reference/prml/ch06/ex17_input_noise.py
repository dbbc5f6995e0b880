import numpy as np

from checker.model import Array
from checker.proof import Proof, Sym
from exercises.prml.ch06.ex17_input_noise import input_noise_basis, input_noise_regression
from exercises.prml.ch06.noisy_inputs import Density
from reference.prml.ch06.noisy_inputs import DENSITIES, derive_minimiser, noise_added
from reference.probabilities import normalised


def _derive(proof: Proof, given: Sym, x: Sym, X: Sym) -> tuple[Sym, Sym]:
    nu = given("ν", DENSITIES, lambda nu: nu)
    return derive_minimiser(proof, nu(noise_added(proof, x, X)), proof.vector("t", X.rows))


@input_noise_basis.derivation
def derive_basis(proof: Proof, given: Sym, x: Sym, X: Sym) -> Sym:
    return _derive(proof, given, x, X)[0]


@input_noise_basis.solution
def basis(x: float, X: Array, nu: Density) -> Array:
    return normalised(nu(x - X))


@input_noise_basis.slip
def basis_not_normalised(x: float, X: Array, nu: Density) -> Array:
    """Your values are not normalised. If every target is 1, what must the best y be?"""
    return np.asarray(nu(x - X))


@input_noise_basis.slip
def basis_divided_by_n(x: float, X: Array, nu: Density) -> Array:
    """You divide by N, but the right normaliser depends on x. If every target is 1, what must the
    best y be?"""
    return np.asarray(nu(x - X) / len(X))


@input_noise_basis.slip
def basis_mirrored(x: float, X: Array, nu: Density) -> Array:
    """Your answer is right only for a symmetric nu. Which ξ takes x_n to x?"""
    return normalised(nu(X - x))


@input_noise_regression.derivation
def derive_regression(proof: Proof, given: Sym, x: Sym, X: Sym) -> Sym:
    return _derive(proof, given, x, X)[1]


@input_noise_regression.solution
def regression(x: float, X: Array, t: Array, nu: Density) -> float:
    return float(t @ basis(x, X, nu))


@input_noise_regression.slip
def not_normalised(x: float, X: Array, t: Array, nu: Density) -> float:
    """Your weights are not normalised. If every target is 1, what must the best y be?"""
    return float(t @ basis_not_normalised(x, X, nu))


@input_noise_regression.slip
def divided_by_n(x: float, X: Array, t: Array, nu: Density) -> float:
    """You divide by N, but the right normaliser depends on x."""
    return float(t @ basis_divided_by_n(x, X, nu))


@input_noise_regression.slip
def mirrored(x: float, X: Array, t: Array, nu: Density) -> float:
    """Your answer is right only for a symmetric nu. Which ξ takes x_n to x?"""
    return float(t @ basis_mirrored(x, X, nu))
