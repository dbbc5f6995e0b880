from itertools import product

import numpy as np
import sympy as sp

from checker.model import Array
from checker.proof import Proof, Sym, normal
from exercises.mix.likelihood import mixture_data_loglik, mixture_outlier_scores
from reference.gaussians import log_densities


def _joint(proof: Proof, X: Sym, alpha: Sym, means: Sym, covs: Sym) -> list[list[Sym]]:
    components = [*enumerate(zip(alpha, means, covs, strict=True))]
    return [
        [proof.define(f"p_{n}{k}", weight * normal(x, m, S)) for k, (weight, m, S) in components]
        for n, x in enumerate(X)
    ]


@mixture_data_loglik.derivation(N=3, K=2)
def derive_likelihood(proof: Proof, X: Sym, alpha: Sym, means: Sym, covs: Sym) -> Sym:
    joint = _joint(proof, X, alpha, means, covs)
    loglik = proof.define("loglik", sum(sp.log(sum(row)) for row in joint))

    every_assignment = sum(map(sp.prod, product(*joint)))
    proof.claim("the sum over all K^N assignments", sp.log(every_assignment), loglik)
    factorised = sp.prod(map(sum, joint))
    proof.step(
        "each point's component is in one factor only, so the sum factorises", sp.log(factorised)
    )
    proof.step("the logarithm splits the product, but stops at each sum", loglik)
    return loglik


@mixture_outlier_scores.derivation(N=2, K=2)
def derive_scores(proof: Proof, X: Sym, alpha: Sym, means: Sym, covs: Sym) -> list[Sym]:
    shift, scores = proof.scalar("shift"), []
    for n, row in enumerate(_joint(proof, X, alpha, means, covs)):
        scores.append(proof.define(f"score_{n}", -sp.log(sum(row))))
        shifted = sp.log(sum(term * sp.exp(-shift) for term in row))
        title = (
            "any shift will do; the largest ln p_nk makes one term 1, so the sum cannot underflow"
        )
        proof.claim(title, scores[n], -shift - shifted)
        proof.step("take exp(shift) out of the sum", -shift - shifted)
    return scores


def _log_joint(X: Array, alpha: Array, means: Array, covs: Array) -> Array:
    return np.asarray(np.log(alpha) + log_densities(X, means, covs))


@mixture_outlier_scores.solution
def surprises(X: Array, alpha: Array, means: Array, covs: Array) -> Array:
    return np.asarray(-np.logaddexp.reduce(_log_joint(X, alpha, means, covs), axis=1))


@mixture_outlier_scores.slip
def best_component_only(X: Array, alpha: Array, means: Array, covs: Array) -> Array:
    """You score each point by its likeliest component. The others could have drawn it too."""
    return np.asarray(-_log_joint(X, alpha, means, covs).max(axis=1))


@mixture_outlier_scores.slip
def densities_underflow(X: Array, alpha: Array, means: Array, covs: Array) -> Array:
    """Far from every mean, all your densities round to 0. Stay with their logarithms."""
    return np.asarray(-np.log(np.exp(_log_joint(X, alpha, means, covs)).sum(axis=1)))


@mixture_outlier_scores.slip
def sign_lost(X: Array, alpha: Array, means: Array, covs: Array) -> Array:
    """Your outliers score low."""
    return -surprises(X, alpha, means, covs)


@mixture_data_loglik.solution
def loglik(X: Array, alpha: Array, means: Array, covs: Array) -> float:
    return float(-surprises(X, alpha, means, covs).sum())


@mixture_data_loglik.slip
def log_inside_the_sum(X: Array, alpha: Array, means: Array, covs: Array) -> float:
    """You average the components' log densities. The logarithm of a sum is not a sum of
    logarithms."""
    return float((log_densities(X, means, covs) @ alpha).sum())


@mixture_data_loglik.slip
def one_component_for_all(X: Array, alpha: Array, means: Array, covs: Array) -> float:
    """You let one component draw the whole data set. Each point picks its own."""
    return float(np.logaddexp.reduce(np.log(alpha) + log_densities(X, means, covs).sum(axis=0)))


@mixture_data_loglik.slip
def tails_underflow(X: Array, alpha: Array, means: Array, covs: Array) -> float:
    """Far from every mean, all your densities round to 0. Stay with their logarithms."""
    return float(-densities_underflow(X, alpha, means, covs).sum())
