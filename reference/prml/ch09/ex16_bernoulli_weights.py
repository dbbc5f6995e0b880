from checker.model import Array
from checker.proof import Proof, Sym
from exercises.prml.ch09.ex16_bernoulli_weights import Stationary, weights_and_multiplier
from reference.prml.ch09.mixture_proofs import assume_rows_sum_to_one, derive_weights
from reference.prml.ch09.mixtures import hardened


@weights_and_multiplier.derivation
def derive(proof: Proof, gamma: Sym) -> tuple[Sym, Sym]:
    assume_rows_sum_to_one(proof, gamma)
    return derive_weights(proof, gamma)


@weights_and_multiplier.solution
def stationary(gamma: Array) -> Stationary:
    return Stationary(gamma.mean(axis=0), -len(gamma))


@weights_and_multiplier.slip
def opposite_convention(gamma: Array) -> Stationary:
    """Your λ has the wrong sign. Here the constraint's term is added to Q, not subtracted."""
    return stationary(gamma)._replace(lam=len(gamma))


@weights_and_multiplier.slip
def multiplier_of_one_point(gamma: Array) -> Stationary:
    """Your λ is right only for one point. What do all the entries of gamma add up to?"""
    return stationary(gamma)._replace(lam=-1)


@weights_and_multiplier.slip
def counts_for_weights(gamma: Array) -> Stationary:
    """Your weights are counts, and do not sum to 1."""
    return stationary(gamma)._replace(pi=gamma.sum(axis=0))


@weights_and_multiplier.slip
def hard_counts(gamma: Array) -> Stationary:
    """You count each point for its likeliest component alone. In Q it counts towards them all."""
    return stationary(hardened(gamma))
