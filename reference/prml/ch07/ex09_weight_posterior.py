import numpy as np

from checker.model import Array
from checker.proof import Proof, Sym
from exercises.prml.ch07.ex09_weight_posterior import Posterior, rvm_posterior
from reference.prml.ch07.rvm import Regression, posterior


@rvm_posterior.derivation
def derive(proof: Proof, Phi: Sym, t: Sym, alpha: Sym, beta: Sym) -> tuple[Sym, Sym]:
    model = Regression(proof, Phi, t, alpha, beta)
    model.derive_factorisation()
    return model.m, model.Sigma


@rvm_posterior.solution
def solve(Phi: Array, t: Array, alpha: Array, beta: float) -> Posterior:
    return Posterior(*posterior(Phi, t, alpha, beta))


@rvm_posterior.slip
def beta_missing_from_the_mean(Phi: Array, t: Array, alpha: Array, beta: float) -> Posterior:
    """Your m is right only for β = 1. Look at the term of the exponent that is linear in w."""
    m, Sigma = posterior(Phi, t, alpha, beta)
    return Posterior(m / beta, Sigma)


@rvm_posterior.slip
def alpha_as_variance(Phi: Array, t: Array, alpha: Array, beta: float) -> Posterior:
    """You treat α as variances. They are precisions: a large α_i should pin w_i to 0."""
    return solve(Phi, t, 1 / alpha, beta)


@rvm_posterior.slip
def precision_for_covariance(Phi: Array, t: Array, alpha: Array, beta: float) -> Posterior:
    """Your Sigma is the posterior's precision. The question asks for its covariance."""
    m, Sigma = posterior(Phi, t, alpha, beta)
    return Posterior(m, np.linalg.inv(Sigma))
