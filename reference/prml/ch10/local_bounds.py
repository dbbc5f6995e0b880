"""The λ(ξ) of the sigmoid's Gaussian-shaped lower bound [10.150], in numbers and symbols."""

from typing import Any

import numpy as np
import sympy as sp

from checker.proof import Sym
from reference.expressions import sigmoid


def jj(xi: Any) -> Any:
    """λ(ξ), for ξ ≠ 0."""
    return np.tanh(xi / 2) / (4 * xi)


def jj_slope(xi: Any) -> Any:
    """λ′(ξ), for ξ ≠ 0."""
    return (xi - np.sinh(xi)) / (8 * (xi * np.cosh(xi / 2)) ** 2)


def lam(xi: Sym) -> Sym:
    return (sigmoid(xi) - sp.S.Half) / (2 * xi)


def lam_slope(xi: Sym) -> Sym:
    return (sigmoid(xi) * (1 - sigmoid(xi)) / 2 - lam(xi)) / xi
