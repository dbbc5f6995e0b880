from itertools import combinations_with_replacement, product

import numpy as np
import sympy as sp

from checker.model import Array
from checker.proof import Proof, Sym, dot, entrywise, total
from exercises.prml.ch09.ex17_bounded_likelihood import Supremum, loglik_supremum
from reference.expressions import logs
from reference.prml.ch09.bernoulli_mixture import likelihoods
from reference.prml.ch09.mixture_proofs import log_ratios, trial


@loglik_supremum.derivation
def derive(proof: Proof, solution: Sym) -> None:
    weight, means = proof.scalar("π", positive=True), proof.table("μ", 2, 2)
    weights, rows = np.array([weight, 1 - weight]), [*product((0, 1), repeat=2)]
    mass = sp.Add(*(likelihoods(np.array(rows), means) @ weights))
    proof.claim("the p(x) are non-negative and sum to 1, so no ln p(x_n) exceeds 0", mass, 1)
    proof.step("in each component, each coordinate's two probabilities sum to 1", 1)

    size, N = proof.size("distinct_rows"), proof.size("N")
    f, p = trial(proof, "f", size), trial(proof, "p", size)
    excess = entrywise(lambda f, p: f * (p / f - 1 - sp.log(p / f)), f, p)
    gap = N * total(excess) + N * (total(f) - total(p))
    title = (
        "rows with the frequencies f and the probabilities p fall short of N ∑ f ln f by two "
        "terms, neither negative, since ln u ≤ u − 1 and ∑p ≤ 1 = ∑f"
    )
    proof.claim(title, N * dot(f, logs(f)) - N * dot(f, logs(p)), gap)
    proof.step("join the logarithms", -N * dot(f, log_ratios(p, f)))
    proof.step("add and subtract ∑(p − f)", gap)
    proof.cite("Jensen's inequality")

    def attains(sample: tuple[tuple[int, ...], ...]) -> bool:
        B, pi, mu = solution(X := np.array(sample, dtype=float))
        frequencies = np.array([sample.count(row) for row in sample]) / len(sample)
        is_matched = np.allclose(likelihoods(X, mu) @ pi, frequencies)
        return bool(is_matched and np.isclose(B, np.log(frequencies).sum()))

    samples = (s for n in range(1, 5) for s in combinations_with_replacement(rows, n))
    title = "one certain component for each distinct row makes p = f: up to four rows of two bits"
    proof.exhaust(title, samples, attains)


@loglik_supremum.solution
def empirical(X: Array) -> Supremum:
    rows, counts = np.unique(X, axis=0, return_counts=True)
    return Supremum(float(counts @ np.log(counts / len(X))), counts / len(X), rows)


@loglik_supremum.slip
def zero_bound(X: Array) -> Supremum:
    """0 is a bound, but not the least. Can two different rows both have probability 1?"""
    return empirical(X)._replace(B=0.0)


@loglik_supremum.slip
def repeats_ignored(X: Array) -> Supremum:
    """You give every row the probability 1/N, but equal rows share their components."""
    return empirical(X)._replace(B=-len(X) * np.log(len(X)))


@loglik_supremum.slip
def single_component(X: Array) -> Supremum:
    """You fit one component, whose columns are independent. K may be as large as you like."""
    mu = X.mean(axis=0, keepdims=True)
    return Supremum(np.log(likelihoods(X, mu)).sum(), np.ones(1), mu)
