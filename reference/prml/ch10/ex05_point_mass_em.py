from collections.abc import Callable

import numpy as np
import scipy
import sympy as sp

from checker.model import Array, vectors
from checker.proof import Proof, Sym, dot, ones
from exercises.prml.ch10.ex05_point_mass_em import S, Step, point_mass_step
from reference.expressions import logs
from reference.prml.ch10.finite_bounds import bound, derive_best_distribution


@point_mass_step.derivation(G=2)
def derive(
    proof: Proof, given: Callable[..., Sym], log_lik: list[Sym], log_prior: Sym
) -> tuple[Sym, list[Sym], Sym]:
    # A point mass has no entropy, and ln p(θ_i0) is a constant while the mass stays put.
    current = given("log_lik[i0]", vectors(S), value=lambda log_lik, i0: log_lik[i0])
    q_z, _ = derive_best_distribution(proof, "q_z", current)

    entropy = proof.define("entropy", -dot(q_z, logs(q_z)))
    scores, bounds = [], []
    for i, (row, prior) in enumerate(zip(log_lik, log_prior, strict=True)):
        scores.append(proof.define(f"Q_{i}", dot(q_z, row) + prior))
        bounds.append(proof.define(f"bounds[{i}]", scores[i] + entropy))
        moved = bound(q_z, row + prior * ones(row.rows))
        proof.claim(
            f"with the mass on θ_{i}, L is EM's objective plus a constant", moved, bounds[i]
        )
        proof.step("q_z sums to 1", dot(q_z, row) + prior + entropy)
        proof.step("name it", bounds[i])

    first_wins = scores[0] > scores[1]
    i_new = proof.define("i_new", sp.Piecewise((0, first_wins), (1, True)))
    gain = (1 - 2 * i_new) * (bounds[0] - bounds[1])
    for winner, condition in enumerate((first_wins, ~first_wins)):
        with proof.case(condition):
            margin = scores[winner] - scores[1 - winner]
            proof.claim(f"if Q_{winner} is larger, i_new wins on L by as much", gain, margin)
            proof.step("the entropy is the same for both", margin)
    return q_z, bounds, i_new


def _moved(q_z: Array, log_lik: Array, log_prior: Array) -> Step:
    bounds = log_lik @ q_z + log_prior + scipy.special.entr(q_z).sum()
    return Step(q_z, bounds, int(bounds.argmax()))


@point_mass_step.solution
def solve(log_lik: Array, log_prior: Array, i0: int) -> Step:
    return _moved(scipy.special.softmax(log_lik[i0]), log_lik, log_prior)


@point_mass_step.slip
def prior_left_out(log_lik: Array, log_prior: Array, i0: int) -> Step:
    """You leave out the prior, which gives EM for maximum likelihood. L holds p(X, z, θ)."""
    return solve(log_lik, 0 * log_prior, i0)


@point_mass_step.slip
def averaged_over_theta(log_lik: Array, log_prior: Array, i0: int) -> Step:
    """Your q_z is p(z | X), which averages over θ. Under q, θ has just one value."""
    log_marginal = scipy.special.logsumexp(log_lik + log_prior[:, None], axis=0)
    return _moved(scipy.special.softmax(log_marginal), log_lik, log_prior)


@point_mass_step.slip
def exact_posterior_maximised(log_lik: Array, log_prior: Array, i0: int) -> Step:
    """Your i_new maximises p(θ | X) itself. One round maximises the bound, with q_z held fixed."""
    log_posterior = scipy.special.logsumexp(log_lik, axis=1) + log_prior
    return solve(log_lik, log_prior, i0)._replace(i_new=int(log_posterior.argmax()))


@point_mass_step.slip
def entropy_left_out(log_lik: Array, log_prior: Array, i0: int) -> Step:
    """Your bounds are all too low by one amount. The point mass has no entropy, but q_z has."""
    right = solve(log_lik, log_prior, i0)
    return right._replace(bounds=log_lik @ right.q_z + log_prior)


@point_mass_step.slip
def likelihood_underflows(log_lik: Array, log_prior: Array, i0: int) -> Step:
    """exp(log_lik) can underflow to 0 in every state. Shift the logarithms before you normalise."""
    return _moved(np.exp(log_lik[i0]) / np.exp(log_lik[i0]).sum(), log_lik, log_prior)
