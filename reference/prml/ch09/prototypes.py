"""Gaussians that share one isotropic variance, as in soft K-means: their E step [9.42]."""

import numpy as np
import sympy as sp

from checker.model import Array
from checker.proof import Proof, Sym, normal, square
from reference.prml.ch09.mixtures import log_normalised


def squared_distances(X: Array, mu: Array) -> Array:
    return np.asarray(np.linalg.norm(X[:, None] - mu, axis=2) ** 2)


def soft_assignments(X: Array, pi: Array, mu: Array, variance: float) -> Array:
    log_joint = np.log(pi) - squared_distances(X, mu) / (2 * variance)
    return np.asarray(np.exp(log_normalised(log_joint)))


def derive_soft_assignments(
    proof: Proof, X: list[Sym], pi: Sym, mu: list[Sym], variance: Sym
) -> list[list[Sym]]:
    components, gamma = range(len(mu)), []
    for n, x in enumerate(X):
        joint = [pi[k] * normal(x, mu[k], variance) for k in components]
        bumps = [pi[k] * sp.exp(-square(x - mu[k]) / (2 * variance)) for k in components]
        gamma.append([proof.define(f"γ_{n}{k}", bumps[k] / sum(bumps)) for k in components])
        for k in components:
            title = f"E step: Bayes' rule for γ_{n}{k} [9.42]"
            proof.claim(title, joint[k] / sum(joint), gamma[n][k])
            proof.step("the densities share their constant, which cancels", gamma[n][k])
    return gamma
