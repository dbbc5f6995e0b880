import numpy as np

from checker.model import Array, matrices
from checker.proof import Proof, Sym, total
from exercises.prml.ch09.ex19_categorical_mixture import (
    CategoricalStep,
    M,
    N,
    categorical_em_step,
    log_likelihoods,
)
from exercises.prml.ch09.mixtures import K
from reference.prml.ch09.mixture_proofs import (
    assume_rows_sum_to_one,
    columns,
    derive_e_step,
    derive_shares,
    derive_weights,
)
from reference.probabilities import normalised


@categorical_em_step.derivation(K=2, D=2)
def derive(proof: Proof, given: Sym) -> tuple[Sym, ...]:
    joint = given("P", matrices(N, K), lambda X, pi, mu: pi * np.exp(log_likelihoods(X, mu)))
    gamma = derive_e_step(proof, joint, "π_k p(x_n | μ_k)")
    pi, _ = derive_weights(proof, gamma)
    variables = [
        given("X_0", matrices(N, M), lambda X: X[:, 0]),
        given("X_1", matrices(N, M), lambda X: X[:, 1]),
    ]
    for X_i in variables:
        assume_rows_sum_to_one(proof, X_i)

    def derive_table(suffix: str, X_i: Sym, weights: Sym) -> Sym:
        counts = proof.define(f"counts{suffix}", X_i.T * weights)
        return derive_shares(proof, f"mu{suffix}", counts, total(weights), suffix)[0]

    mu = [
        [derive_table(f"_{k}{i}", X_i, column) for i, X_i in enumerate(variables)]
        for k, column in enumerate(columns(proof, gamma))
    ]
    return gamma, pi, mu


def _from_likelihoods(X: Array, pi: Array, likelihoods: Array) -> CategoricalStep:
    gamma = normalised(pi * likelihoods, axis=-1)
    return CategoricalStep(
        gamma, gamma.mean(axis=0), normalised(np.tensordot(gamma.T, X, axes=1), axis=-1)
    )


@categorical_em_step.solution
def step(X: Array, pi: Array, mu: Array) -> CategoricalStep:
    return _from_likelihoods(X, pi, np.einsum("nij,kij->nki", X, mu).prod(axis=2))


@categorical_em_step.slip
def one_constraint(X: Array, pi: Array, mu: Array) -> CategoricalStep:
    """Each component's whole table sums to 1 in your answer. Every variable has its own
    constraint, and its own multiplier."""
    new = step(X, pi, mu)
    return new._replace(mu=new.mu / X.shape[1])


@categorical_em_step.slip
def normalised_over_variables(X: Array, pi: Array, mu: Array) -> CategoricalStep:
    """Your mu sums to 1 over the variables i. The constraint is over the states j."""
    new = step(X, pi, mu)
    return new._replace(mu=new.mu / new.mu.sum(axis=1, keepdims=True))


@categorical_em_step.slip
def states_as_coins(X: Array, pi: Array, mu: Array) -> CategoricalStep:
    """Your E step has a factor 1 − μ for each state that is off. The state that is on already
    says that the others are off."""
    return _from_likelihoods(X, pi, np.where(X[:, None] == 1, mu, 1 - mu).prod(axis=(2, 3)))
