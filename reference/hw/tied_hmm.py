import numpy as np
import scipy

from checker.model import Array
from exercises.hw.tied_hmm import (
    Parameters,
    Posteriors,
    tied_hmm_e_step,
    tied_hmm_m_step,
    tied_hmm_parameter_count,
)
from reference.gaussians import log_densities, scatters
from reference.hw.chains import log_messages, pair_marginals
from reference.hw.tied_hmm_derivations import SIZES, derive_count, derive_e_step, derive_m_step
from reference.probabilities import normalised

tied_hmm_parameter_count.derivation(derive_count)
tied_hmm_e_step.derivation(**SIZES)(derive_e_step)
tied_hmm_m_step.derivation(**SIZES)(derive_m_step)


@tied_hmm_parameter_count.solution
def parameter_count(M: int, K: int, D: int) -> int:
    return (M - 1) + M * (M - 1) + M * (K - 1) + K * D + K * D * (D + 1) // 2


@tied_hmm_parameter_count.slip
def gaussians_for_each_state(M: int, K: int, D: int) -> int:
    """You give each state Gaussians of its own. Here they are tied."""
    return parameter_count(M, K, D) + (M - 1) * K * D * (D + 3) // 2


@tied_hmm_parameter_count.slip
def sums_ignored(M: int, K: int, D: int) -> int:
    """You count every entry of the probability tables. Can they all be chosen freely?"""
    return parameter_count(M, K, D) + 1 + 2 * M


@tied_hmm_parameter_count.slip
def symmetry_ignored(M: int, K: int, D: int) -> int:
    """You count every entry of a covariance, but it is symmetric."""
    return parameter_count(M, K, D) + K * D * (D - 1) // 2


def _log_mixture_terms(obs: Array, w: Array, mu: Array, Sigma: Array) -> Array:
    """ln p(obs[t], component k | state j) at [t, j, k]."""
    return np.asarray(_log(w) + log_densities(obs, mu, Sigma)[:, None])


def _log(probabilities: Array) -> Array:
    with np.errstate(divide="ignore"):
        return np.asarray(np.log(probabilities))


def _messages(initial: Array, A: Array, log_terms: Array) -> tuple[Array, Array, Array]:
    """ln α, the logarithm of each step's weight, and ln β."""
    log_emissions = np.logaddexp.reduce(log_terms, axis=2)
    log_steps = _log(A) + log_emissions[1:, None]
    log_alpha, log_beta = log_messages(_log(initial) + log_emissions[0], log_steps)
    return log_alpha, log_steps, log_beta


def _posteriors(
    log_terms: Array, log_alpha: Array, log_steps: Array, log_beta: Array
) -> Posteriors:
    gamma = scipy.special.softmax(log_alpha + log_beta, axis=1)
    gamma_mix = gamma[:, :, None] * scipy.special.softmax(log_terms, axis=2)
    xi = pair_marginals(log_alpha, log_steps, log_beta)
    return Posteriors(gamma, xi, gamma_mix, np.logaddexp.reduce(log_alpha[-1]))


@tied_hmm_e_step.solution
def e_step(obs: Array, initial: Array, A: Array, w: Array, mu: Array, Sigma: Array) -> Posteriors:
    log_terms = _log_mixture_terms(obs, w, mu, Sigma)
    return _posteriors(log_terms, *_messages(initial, A, log_terms))


@tied_hmm_e_step.slip
def xi_without_emission(
    obs: Array, initial: Array, A: Array, w: Array, mu: Array, Sigma: Array
) -> Posteriors:
    """Your xi leaves out one observation. Which ones does α cover at t, and which β at t + 1?"""
    log_terms = _log_mixture_terms(obs, w, mu, Sigma)
    log_alpha, _, log_beta = _messages(initial, A, log_terms)
    return _posteriors(log_terms, log_alpha, _log(A), log_beta)


@tied_hmm_e_step.slip
def component_given_state(
    obs: Array, initial: Array, A: Array, w: Array, mu: Array, Sigma: Array
) -> Posteriors:
    """Your gamma_mix is the probability of the component given the state, not of both together."""
    given_state = scipy.special.softmax(_log_mixture_terms(obs, w, mu, Sigma), axis=2)
    return e_step(obs, initial, A, w, mu, Sigma)._replace(gamma_mix=given_state)


@tied_hmm_e_step.slip
def filtered_only(
    obs: Array, initial: Array, A: Array, w: Array, mu: Array, Sigma: Array
) -> Posteriors:
    """You use only the observations so far. Later ones also tell of the state at time t."""
    log_terms = _log_mixture_terms(obs, w, mu, Sigma)
    log_alpha, log_steps, log_beta = _messages(initial, A, log_terms)
    return _posteriors(log_terms, log_alpha, log_steps, np.zeros_like(log_beta))


@tied_hmm_e_step.slip
def messages_underflow(
    obs: Array, initial: Array, A: Array, w: Array, mu: Array, Sigma: Array
) -> Posteriors:
    """Your probabilities underflow to 0, over a long sequence or at a distant observation. Keep
    the densities and the messages as logarithms."""
    log_terms = _log_mixture_terms(obs, w, mu, Sigma)
    return _posteriors(log_terms, *(_log(np.exp(x)) for x in _messages(initial, A, log_terms)))


@tied_hmm_m_step.solution
def m_step(obs: Array, gamma: Array, xi: Array, gamma_mix: Array) -> Parameters:
    A, w = normalised(xi.sum(axis=0), axis=-1), normalised(gamma_mix.sum(axis=0), axis=-1)
    shares = normalised(gamma_mix.sum(axis=1), axis=0)
    mu = shares.T @ obs
    return Parameters(gamma[0], A, w, mu, scatters(obs, shares, mu))


@tied_hmm_m_step.slip
def means_for_each_state(obs: Array, gamma: Array, xi: Array, gamma_mix: Array) -> Parameters:
    """You fit means for each state. The Gaussians are tied, so all states have a say in each."""
    mu = np.einsum("tjk,td->jkd", normalised(gamma_mix, axis=0), obs)
    return m_step(obs, gamma, xi, gamma_mix)._replace(mu=mu)


@tied_hmm_m_step.slip
def w_normalised_over_states(obs: Array, gamma: Array, xi: Array, gamma_mix: Array) -> Parameters:
    """Your w sums to 1 over the states. What is w[j] a distribution of?"""
    return m_step(obs, gamma, xi, gamma_mix)._replace(w=normalised(gamma_mix.sum(axis=0), axis=0))


@tied_hmm_m_step.slip
def last_step_counted(obs: Array, gamma: Array, xi: Array, gamma_mix: Array) -> Parameters:
    """The rows of your A sum to less than 1. No move leaves the last time step."""
    return m_step(obs, gamma, xi, gamma_mix)._replace(A=xi.sum(axis=0) / gamma.sum(axis=0)[:, None])


@tied_hmm_m_step.slip
def initial_from_all_times(obs: Array, gamma: Array, xi: Array, gamma_mix: Array) -> Parameters:
    """Your initial is the share of time spent in each state. At which times does it enter Q?"""
    return m_step(obs, gamma, xi, gamma_mix)._replace(initial=gamma.mean(axis=0))
