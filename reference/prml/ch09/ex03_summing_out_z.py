import numpy as np

from checker.model import Array
from checker.proof import Proof, Sym, normal
from exercises.prml.ch09.ex03_summing_out_z import gmm_joint, gmm_marginal
from reference.gaussians import log_densities, log_gaussian
from reference.prml.ch09 import mixture_proofs


def _components(x: Sym, mu: Sym, Sigma: Sym) -> list[Sym]:
    return [normal(x, mean, cov) for mean, cov in zip(mu, Sigma, strict=True)]


def _densities(x: Array, mu: Array, Sigma: Array) -> Array:
    return np.asarray(np.exp(log_densities(x[None], mu, Sigma)[0]))


@gmm_joint.derivation(K=3)
def derive_joint(proof: Proof, x: Sym, z: Sym, pi: Sym, mu: Sym, Sigma: Sym) -> Sym:
    return mixture_proofs.derive_joint(proof, z, pi, _components(x, mu, Sigma))


@gmm_joint.solution
def chosen_term(x: Array, z: Array, pi: Array, mu: Array, Sigma: Array) -> float:
    k = z.argmax()
    return float(pi[k] * np.exp(log_gaussian(x, mu[k], Sigma[k])))


@gmm_joint.slip
def prior_left_out(x: Array, z: Array, pi: Array, mu: Array, Sigma: Array) -> float:
    """You return p(x | z). The joint density also holds the chance of that z."""
    return float(z @ _densities(x, mu, Sigma))


@gmm_joint.slip
def exponent_as_factor(x: Array, z: Array, pi: Array, mu: Array, Sigma: Array) -> float:
    """You get 0, as if z_k multiplied each factor. It is an exponent: what is a factor to the
    power 0?"""
    return float(np.prod(z * pi * _densities(x, mu, Sigma)))


@gmm_marginal.derivation(K=3)
def derive_marginal(proof: Proof, x: Sym, pi: Sym, mu: Sym, Sigma: Sym) -> Sym:
    return mixture_proofs.derive_marginal(proof, pi, _components(x, mu, Sigma))


@gmm_marginal.solution
def mixture(x: Array, pi: Array, mu: Array, Sigma: Array) -> float:
    return float(pi @ _densities(x, mu, Sigma))


@gmm_marginal.slip
def all_binary_vectors(x: Array, pi: Array, mu: Array, Sigma: Array) -> float:
    """You sum over every vector of zeros and ones. Which of them can z be?"""
    return float(np.prod(1 + pi * _densities(x, mu, Sigma)))


@gmm_marginal.slip
def weights_left_out(x: Array, pi: Array, mu: Array, Sigma: Array) -> float:
    """You sum p(x | z) and not p(x, z), so your density has mass K."""
    return float(_densities(x, mu, Sigma).sum())


@gmm_marginal.slip
def parameters_averaged(x: Array, pi: Array, mu: Array, Sigma: Array) -> float:
    """You average the parameters into one Gaussian. The sum rule acts on densities."""
    return float(np.exp(log_gaussian(x, pi @ mu, np.tensordot(pi, Sigma, axes=1))))
