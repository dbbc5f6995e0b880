from itertools import product

import numpy as np
import sympy as sp

from checker.model import Array, vectors
from checker.proof import Proof, Sym, normal
from exercises.prml.ch09.ex05_posterior_factorises import (
    POINTS,
    blocking_nodes,
    labels_log_posterior,
    mixture_blocking_node,
    paths_to_other_points,
)
from exercises.prml.ch09.mixtures import N
from reference.gaussians import log_densities
from reference.prml.ch09.gaussian_mixture import log_responsibilities


@mixture_blocking_node.derivation
def derive_blocking(proof: Proof, solution: Sym) -> None:
    title = (
        "only a parameter links two points, and it is observed and has no parent, so it blocks "
        f"tail to tail: every path from z0 to another of {POINTS} points"
    )
    proof.exhaust(title, paths_to_other_points(0), lambda p: solution(p) in blocking_nodes(p))
    proof.cite("the soundness of d-separation")


@mixture_blocking_node.solution
def first_parameter(path: list[str]) -> str:
    return next(node for node in path if node in ("pi", "mu", "Sigma"))


@mixture_blocking_node.slip
def observed_collider(path: list[str]) -> str:
    """You name an x because it is observed. Look at its arrows: observing such a node opens
    the path."""
    return next(node for node in path[1:] if not node.startswith("z"))


@mixture_blocking_node.slip
def always_the_weights(path: list[str]) -> str:
    """You name pi for every path, but the points are also linked in other ways."""
    return "pi"


@labels_log_posterior.derivation(N=3, K=2)
def derive_posterior(proof: Proof, given: Sym, X: Sym, pi: Sym, mu: Sym, Sigma: Sym) -> Sym:
    z = given("z", vectors(N), lambda labels: labels.astype(float))
    p = [
        [proof.define(f"p_{n}{k}", pi[k] * normal(x, mu[k], Sigma[k])) for k in range(2)]
        for n, x in enumerate(X)
    ]
    points = [*zip(z, p, strict=True)]
    joint = sp.Mul(*(p0 ** (1 - z_n) * p1**z_n for z_n, (p0, p1) in points))
    log_gammas = (
        (1 - z_n) * sp.log(p0 / (p0 + p1)) + z_n * sp.log(p1 / (p0 + p1))
        for z_n, (p0, p1) in points
    )
    log_posterior = proof.define("log_posterior", sum(log_gammas))
    evidence = sum(sp.Mul(*terms) for terms in product(*p))
    proof.claim("Bayes' rule, over all labellings [9.80]", sp.log(joint / evidence), log_posterior)
    by_point = sp.Mul(*map(sum, p))
    proof.step("the sum of all products is the product of the sums", sp.log(joint / by_point))
    proof.step("pair each point's factor with its own sum", log_posterior)
    return log_posterior


def _at(labels: Array, table: Array) -> Array:
    return np.asarray(table[np.arange(len(labels)), labels])


@labels_log_posterior.solution
def sum_over_points(labels: Array, X: Array, pi: Array, mu: Array, Sigma: Array) -> float:
    return float(_at(labels, log_responsibilities(X, pi, mu, Sigma)).sum())


@labels_log_posterior.slip
def log_joint(labels: Array, X: Array, pi: Array, mu: Array, Sigma: Array) -> float:
    """You return ln p(X, Z). A posterior sums to 1 over the labellings."""
    return float(_at(labels, np.log(pi) + log_densities(X, mu, Sigma)).sum())


@labels_log_posterior.slip
def product_underflows(labels: Array, X: Array, pi: Array, mu: Array, Sigma: Array) -> float:
    """With hundreds of points the product underflows to 0. Take logarithms before you combine
    the points."""
    return float(np.log(np.exp(sum_over_points(labels, X, pi, mu, Sigma))))
