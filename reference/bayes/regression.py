"""The design matrix, as numbers and as a symbol."""

import numpy as np

from checker.model import Array, matrices
from checker.proof import Sym
from exercises.bayes.regression import WEIGHTS, N


def design(X: Array) -> Array:
    """X, or a single predictor x, after a column of ones."""
    return np.column_stack([np.ones(len(X)), X])


def given_design(given: Sym) -> Sym:
    return given("Φ", matrices(N, WEIGHTS), lambda X: design(X))


def given_line_design(given: Sym) -> Sym:
    return given("Φ", matrices(N, WEIGHTS), lambda x: design(x))
