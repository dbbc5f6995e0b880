import numpy as np

from checker.model import Array
from checker.proof import Proof, Sym
from exercises.prml.ch09.ex14_bernoulli_summing_out import bernoulli_joint, bernoulli_marginal
from reference.prml.ch09 import mixture_proofs
from reference.prml.ch09.bernoulli_mixture import bernoulli, coordinate_probabilities, likelihoods


def _through_logarithms(x: Array, mu: Array) -> Array:
    return np.asarray(np.exp(np.log(mu) @ x + np.log(1 - mu) @ (1 - x)))


def _components(proof: Proof, x: Sym, mu: Sym) -> list[Sym]:
    return [proof.define(f"p_{k}", bernoulli(x, mean)) for k, mean in enumerate(mu)]


@bernoulli_joint.derivation(K=3)
def derive_joint(proof: Proof, x: Sym, z: Sym, pi: Sym, mu: Sym) -> Sym:
    return mixture_proofs.derive_joint(proof, z, pi, _components(proof, x, mu))


@bernoulli_joint.solution
def chosen_term(x: Array, z: Array, pi: Array, mu: Array) -> float:
    return float((pi * likelihoods(x, mu))[z.argmax()])


@bernoulli_joint.slip
def prior_left_out(x: Array, z: Array, pi: Array, mu: Array) -> float:
    """You return p(x | z). The joint probability also holds the chance of that z."""
    return float(z @ likelihoods(x, mu))


@bernoulli_joint.slip
def joint_logs_of_zero(x: Array, z: Array, pi: Array, mu: Array) -> float:
    """Where an entry of mu is 0 or 1, you multiply ln 0 by 0. That factor should count as 1."""
    return float(z @ (pi * _through_logarithms(x, mu)))


@bernoulli_marginal.derivation(K=3)
def derive_marginal(proof: Proof, x: Sym, pi: Sym, mu: Sym) -> Sym:
    return mixture_proofs.derive_marginal(proof, pi, [bernoulli(x, mean) for mean in mu])


@bernoulli_marginal.solution
def mixture(x: Array, pi: Array, mu: Array) -> float:
    return float(pi @ likelihoods(x, mu))


@bernoulli_marginal.slip
def mixed_per_coordinate(x: Array, pi: Array, mu: Array) -> float:
    """You mix each coordinate on its own, which makes them independent. One z serves all of x."""
    return float(np.prod(pi @ coordinate_probabilities(x, mu)))


@bernoulli_marginal.slip
def zeros_ignored(x: Array, pi: Array, mu: Array) -> float:
    """You count only the ones in x. A zero has a probability too."""
    return float(pi @ np.prod(mu**x, axis=1))


@bernoulli_marginal.slip
def logs_of_zero(x: Array, pi: Array, mu: Array) -> float:
    """Where an entry of mu is 0 or 1, you multiply ln 0 by 0. That factor should count as 1."""
    return float(pi @ _through_logarithms(x, mu))
