"""Expressions in symbols that the derivations of several chapters use."""

import sympy as sp

from checker.proof import Sym, diag, entrywise, ones


def sigmoid(z: Sym) -> Sym:
    return 1 / (1 + sp.exp(-z))


def logs(vector: Sym) -> Sym:
    return entrywise(sp.log, vector)


def log_gamma(tau: Sym, shape: Sym, rate: Sym) -> Sym:
    """ln Gam(τ | shape, rate), written so that it is plainly affine in τ and ln τ."""
    return shape * sp.log(rate) - sp.loggamma(shape) + (shape - 1) * sp.log(tau) - rate * tau


def centred(X: Sym, mean: Sym) -> Sym:
    """The rows x_n − mean."""
    return X - ones(X.rows) * mean.T


def scatter(X: Sym, weights: Sym, mean: Sym) -> Sym:
    """∑_n weights_n (x_n − mean)(x_n − mean)ᵀ, for the rows of X."""
    return centred(X, mean).T * diag(weights) * centred(X, mean)
