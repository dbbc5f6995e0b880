import numpy as np

from checker.model import Array, matrices
from checker.proof import Proof, Sym, ones, total
from exercises.prml.ch09.bernoulli_mixture import component_probabilities
from exercises.prml.ch09.ex18_bernoulli_map import BernoulliStep, bernoulli_map_step
from exercises.prml.ch09.mixtures import K, N
from reference.prml.ch09.bernoulli_mixture import derive_mean, likelihoods
from reference.prml.ch09.mixture_proofs import (
    columns,
    derive_e_step,
    derive_prior_free_e_step,
    derive_shares,
)
from reference.probabilities import normalised


@bernoulli_map_step.derivation(K=2)
def derive(proof: Proof, given: Sym, X: Sym, a: Sym, b: Sym, alpha: Sym) -> tuple[Sym, ...]:
    derive_prior_free_e_step(proof)
    alpha = proof.define("α", alpha)
    joint = given("P", matrices(N, K), lambda X, pi, mu: pi * component_probabilities(X, mu))
    gamma = derive_e_step(proof, joint, "π_k p(x_n | μ_k)")
    counts = proof.define("counts", gamma.T * ones(X.rows) + alpha - ones(2))
    pi, _ = derive_shares(proof, "pi_new", counts, X.rows + total(alpha) - 2)
    weights = enumerate(columns(proof, gamma))
    return gamma, pi, [derive_mean(proof, X, column, k, a[k], b[k]) for k, column in weights]


@bernoulli_map_step.solution
def step(X: Array, pi: Array, mu: Array, a: Array, b: Array, alpha: Array) -> BernoulliStep:
    gamma = normalised(pi * likelihoods(X, mu), axis=-1)
    counts = gamma.sum(axis=0)
    means = (X.T @ gamma + a - 1) / (counts + a + b - 2)
    return BernoulliStep(gamma, normalised(counts + alpha - 1, axis=-1), means.T)


@bernoulli_map_step.slip
def posterior_means(
    X: Array, pi: Array, mu: Array, a: Array, b: Array, alpha: Array
) -> BernoulliStep:
    """You return the means of the beta and Dirichlet densities. The M step seeks their peaks."""
    return step(X, pi, mu, a + 1, b + 1, alpha + 1)


@bernoulli_map_step.slip
def a_and_b_swapped(
    X: Array, pi: Array, mu: Array, a: Array, b: Array, alpha: Array
) -> BernoulliStep:
    """You swap a and b. Which of them pulls a mean towards 1?"""
    return step(X, pi, mu, b, a, alpha)


@bernoulli_map_step.slip
def one_taken_once(
    X: Array, pi: Array, mu: Array, a: Array, b: Array, alpha: Array
) -> BernoulliStep:
    """Your weights do not sum to 1. Add up your K numerators, and compare your denominator."""
    new, count = step(X, pi, mu, a, b, alpha), len(X) + alpha.sum()
    return new._replace(pi=np.asarray(new.pi * (count - len(pi)) / (count - 1)))
