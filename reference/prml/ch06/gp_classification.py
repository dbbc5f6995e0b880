"""Gaussian process classification: the likelihood's derivatives, as numbers and as symbols."""

import numpy as np
import scipy
import sympy as sp

from checker.model import Array
from checker.proof import Proof, Sym, diag, dot, entrywise, total
from reference.expressions import sigmoid


def fitted(a: Array) -> tuple[Array, Array]:
    """The probabilities s, and the matrix W of [6.82]."""
    s = scipy.special.expit(a)
    return s, curvature(s)


def curvature(s: Array) -> Array:
    return np.diag(s * (1 - s))


def define_fitted(proof: Proof, a: Sym) -> tuple[Sym, Sym]:
    s = proof.define("s", entrywise(sigmoid, a))
    return s, define_curvature(proof, s)


def define_curvature(proof: Proof, s: Sym) -> Sym:
    return diag(proof.define("w", entrywise(lambda p: p * (1 - p), s)))


def log_likelihood(a: Sym, t: Sym) -> Sym:
    """ln p(t | a) [6.79]."""
    return dot(t, a) - total(entrywise(lambda z: sp.log(1 + sp.exp(z)), a))
