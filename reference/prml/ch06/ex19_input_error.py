import numpy as np

from checker.model import Array
from checker.proof import Proof, Sym
from exercises.prml.ch06.ex19_input_error import input_error_regression, input_error_weights
from exercises.prml.ch06.noisy_inputs import Density
from reference.prml.ch06.noisy_inputs import DENSITIES, derive_minimiser, noise_subtracted
from reference.probabilities import normalised


def _derive(proof: Proof, given: Sym, z: Sym, X: Sym) -> tuple[Sym, Sym]:
    g = given("g", DENSITIES, lambda g: g)
    return derive_minimiser(proof, g(noise_subtracted(proof, z, X)), proof.vector("t", X.rows))


@input_error_weights.derivation
def derive_weights(proof: Proof, given: Sym, z: Sym, X: Sym) -> Sym:
    return _derive(proof, given, z, X)[0]


@input_error_weights.solution
def weights(z: float, X: Array, g: Density) -> Array:
    return normalised(g(X - z))


@input_error_weights.slip
def printed_weights(z: float, X: Array, g: Density) -> Array:
    """That is the kernel [6.46] to which the book points, and the book is wrong there unless g is
    symmetric. If the true input is z, what was the error in x_n?"""
    return normalised(g(z - X))


@input_error_weights.slip
def weights_not_normalised(z: float, X: Array, g: Density) -> Array:
    """Your weights are not normalised. If every target is 1, what must the best y be?"""
    return np.asarray(g(X - z))


@input_error_regression.derivation
def derive_regression(proof: Proof, given: Sym, z: Sym, X: Sym) -> Sym:
    return _derive(proof, given, z, X)[1]


@input_error_regression.solution
def regression(z: float, X: Array, t: Array, g: Density) -> float:
    return float(t @ weights(z, X, g))


@input_error_regression.slip
def printed_kernel(z: float, X: Array, t: Array, g: Density) -> float:
    """You use the kernel [6.46] to which the book points, and the book is wrong there unless g is
    symmetric. If the true input is z, what was the error in x_n?"""
    return float(t @ printed_weights(z, X, g))


@input_error_regression.slip
def not_normalised(z: float, X: Array, t: Array, g: Density) -> float:
    """Your weights are not normalised. If every target is 1, what must the best y be?"""
    return float(t @ weights_not_normalised(z, X, g))
