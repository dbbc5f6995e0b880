"""The logistic sigmoid, on numbers and on symbols."""

import numpy as np
import sympy as sp

from checker.model import Array
from checker.proof import (
    Sym,
)


def sigmoid(z: Array | float) -> Array:
    return np.asarray(np.exp(-np.logaddexp(0, -z)))


def sigma(z: Sym) -> Sym:
    return 1 / (1 + sp.exp(-z))
