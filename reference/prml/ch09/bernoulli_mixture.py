"""The Bernoulli mixture: its probabilities, and the M step for its means, derived."""

import numpy as np
import sympy as sp

from checker.model import Array
from checker.proof import Proof, Sym, derivative, dot, entrywise, ones, total
from reference.expressions import logs
from reference.prml.ch09.mixture_proofs import trial


def coordinate_probabilities(X: Array, mu: Array) -> Array:
    """p(x_i | μ_ki), with k and i on the last two axes. X may be one vector."""
    return np.where(X[..., None, :] == 1, mu, 1 - mu)


def likelihoods(X: Array, mu: Array) -> Array:
    return np.asarray(coordinate_probabilities(X, mu).prod(axis=-1))


def log_complements(mean: Sym) -> Sym:
    return entrywise(lambda p: sp.log(1 - p), mean)


def bernoulli(x: Sym, mean: Sym) -> Sym:
    return sp.exp(dot(x, logs(mean)) + dot(ones(x.rows) - x, log_complements(mean)))


def derive_mean_gradient(
    proof: Proof, X: Sym, weights: Sym, mean: Sym, k: int, a: Sym = 1, b: Sym = 1
) -> tuple[Sym, Sym, Sym]:
    """The gradient of Q + ln Beta(mean | a, b), with the counts of ones and of trials in it."""
    h, zeros = proof.vector("h", X.cols), ones(X.rows) * ones(X.cols).T - X
    fit = dot(weights, X * logs(mean) + zeros * log_complements(mean))
    fit += (a - 1) * total(logs(mean)) + (b - 1) * total(log_complements(mean))
    hits = proof.define(f"s_{k}", X.T * weights + (a - 1) * ones(X.cols))
    count = proof.define(f"n_{k}", total(weights) + a + b - 2)
    slopes = entrywise(lambda s, p: (s - count * p) / (p * (1 - p)), hits, mean)
    gradient = proof.define(f"gradient_{k}", slopes)

    title = f"the objective's slope along h in the mean of component {k}"
    proof.claim(title, derivative(fit, mean, along=h), dot(h, gradient))
    counted = dot(hits, logs(mean)) + dot(count * ones(X.cols) - hits, log_complements(mean))
    proof.step("sum over the points first", derivative(counted, mean, along=h))
    slopes = entrywise(lambda s, p: s / p - (count - s) / (1 - p), hits, mean)
    proof.step("differentiate each coordinate's term", dot(h, slopes))
    proof.step("bring to one denominator", dot(h, gradient))
    return gradient, hits, count


def derive_mean(proof: Proof, X: Sym, weights: Sym, k: int, a: Sym = 1, b: Sym = 1) -> Sym:
    m = trial(proof, f"m_{k}", X.cols)
    gradient, hits, count = derive_mean_gradient(proof, X, weights, m, k, a, b)
    mean = proof.define(f"mu_{k}", hits / count)
    restoring = count * entrywise(lambda best, p: (best - p) / (p * (1 - p)), mean, m)
    proof.claim(
        f"each entry has the sign of mu_{k} − m_{k}, so the peak is there", gradient, restoring
    )
    proof.step("take the count out of the numerator", restoring)
    return mean
