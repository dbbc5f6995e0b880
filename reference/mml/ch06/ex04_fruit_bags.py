from collections.abc import Callable

import numpy as np

from checker.model import Array, vectors
from checker.proof import Proof, Sym, diag, dot, entrywise, inv, ones, total
from exercises.mml.ch06.ex04_fruit_bags import F, bag_posterior
from reference.probabilities import normalised


@bag_posterior.derivation
def derive(proof: Proof, given: Callable[..., Sym], prior: Sym, counts: Sym) -> Sym:
    seen = given("seen", vectors(F), value=lambda counts, fruit: np.eye(counts.shape[1])[fruit])
    f = proof.vector("f", prior.rows)
    sizes = proof.define("sizes", counts * ones(counts.cols))
    joint = proof.define("joint", diag(prior) * inv(diag(sizes)) * counts)
    likelihood = proof.define("likelihood", entrywise(lambda c, n: c / n, counts * seen, sizes))
    posterior = proof.define("posterior", diag(prior) * likelihood / dot(prior, likelihood))

    definition = dot(f, joint * seen) / total(joint * seen)
    proof.claim("the mean of any f(bag), given the fruit", definition, dot(f, posterior))
    column = diag(prior) * likelihood
    proof.step(
        "the fruit's column of the joint is prior × likelihood", dot(f, column) / total(column)
    )
    proof.step("its sum is the probability of that fruit", dot(f, posterior))
    return posterior


@bag_posterior.solution
def solve(prior: Array, counts: Array, fruit: int) -> Array:
    return normalised(prior * counts[:, fruit] / counts.sum(axis=1))


@bag_posterior.slip
def prior_ignored(prior: Array, counts: Array, fruit: int) -> Array:
    """You treat the bags as equally likely to be picked."""
    return solve(np.ones_like(prior), counts, fruit)


@bag_posterior.slip
def counts_for_likelihoods(prior: Array, counts: Array, fruit: int) -> Array:
    """You weigh each bag by its count of that fruit. Are four mangoes as easy to draw from a
    large bag as from a small one?"""
    return normalised(prior * counts[:, fruit])


@bag_posterior.slip
def joint_for_posterior(prior: Array, counts: Array, fruit: int) -> Array:
    """These are the probabilities of a bag and the fruit together. They do not sum to 1."""
    return np.asarray(prior * counts[:, fruit] / counts.sum(axis=1))
