from collections.abc import Callable, Iterator
from itertools import permutations, product
from math import factorial
from typing import Any

import numpy as np
import scipy
import sympy as sp

from checker.model import Array
from checker.proof import Proof, Sym, normal
from exercises.bayes.label_switching import (
    Draws,
    mixture_relabellings,
    order_draws_by_mean,
    sorted_means_log_prior,
)
from exercises.bayes.mixture_model import PRIOR_MEAN, PRIOR_PRECISION
from reference.gaussians import log_univariate

State = tuple[Array, Array, Array, Array]


def _small_states() -> Iterator[State]:
    """Three components in every order, and two points in every pair of them."""
    for mu, z in product(permutations([160.0, 170.0, 180.0]), product(range(3), repeat=2)):
        yield np.array([0.2, 0.3, 0.5]), np.array(mu), np.array([4.0, 6.0, 5.0]), np.array(z)


def _factors(state: State) -> Any:
    """All that the joint depends on: the set of components, and the component of each point."""
    components = [*zip(*state[:3], strict=True)]
    return set(components), [components[label] for label in state[3]]


@mixture_relabellings.derivation
def derive_symmetry(proof: Proof, solution: Callable[..., list[State]]) -> None:
    pi, mu, sigma = (proof.table(name, 3) for name in "πμσ")
    x, z = proof.table("x", 3), np.array([2, 0, 2])

    def log_likelihood(pi: Sym, mu: Sym, sigma: Sym, z: Array) -> Sym:
        points = zip(x, pi[z], mu[z], sigma[z], strict=True)
        return sum(sp.log(p * normal(point, m, s**2)) for point, p, m, s in points)

    proof.exhaust(
        "with symbols for three components, each relabelling has the same likelihood term by term",
        solution(pi, mu, sigma, z),
        lambda state: log_likelihood(*state) == log_likelihood(pi, mu, sigma, z),
    )
    proof.exhaust(
        "each small state keeps its components, so a prior that treats them alike is unchanged",
        _small_states(),
        lambda state: all(_factors(other) == _factors(state) for other in solution(*state)),
    )
    proof.exhaust(
        "K choices for the first label, K − 1 for the next, and so on, make K! different states",
        _small_states(),
        lambda state: len({tuple(other[1]) for other in solution(*state)}) == factorial(3),
    )


@mixture_relabellings.solution
def relabellings(pi: Array, mu: Array, sigma: Array, z: Array) -> list[State]:
    # New component j is old component order[j], so an old label goes through the inverse.
    orders = map(list, permutations(range(len(pi))))
    return [(pi[order], mu[order], sigma[order], np.argsort(order)[z]) for order in orders]


@mixture_relabellings.slip
def labels_left_behind(pi: Array, mu: Array, sigma: Array, z: Array) -> list[State]:
    """You renumber the components but not z, so the points end up in other components."""
    return [(*state[:3], z) for state in relabellings(pi, mu, sigma, z)]


@mixture_relabellings.slip
def labels_moved_the_same_way(pi: Array, mu: Array, sigma: Array, z: Array) -> list[State]:
    """That works for a swap, but not for a cycle of three. If old component 2 becomes new
    component 0, what does a label 2 become?"""
    orders = map(np.array, permutations(range(len(pi))))
    return [(pi[order], mu[order], sigma[order], order[z]) for order in orders]


@order_draws_by_mean.derivation
def derive_ordering(proof: Proof, solution: Callable[..., Draws]) -> None:
    def ordered(state: State) -> Any:
        return [rows[0] for rows in solution(*(array[None] for array in state))]

    proof.exhaust(
        "for three components in every order, and any labels of two points, the means increase",
        _small_states(),
        lambda state: (np.diff(ordered(state)[1]) > 0).all(),
    )
    proof.exhaust(
        "the components, and each point's own, are as before, so the joint is unchanged",
        _small_states(),
        lambda state: _factors(ordered(state)) == _factors(state),
    )
    proof.exhaust(
        "all relabellings of a state lead to one result, so chains in different copies agree",
        _small_states(),
        lambda state: all(
            all(map(np.array_equal, ordered(other), ordered(state)))
            for other in relabellings(*state)
        ),
    )


@order_draws_by_mean.solution
def in_order(pi: Array, mu: Array, sigma: Array, z: Array) -> Draws:
    draw, order = np.arange(len(mu))[:, None], mu.argsort()
    return Draws(pi[draw, order], mu[draw, order], sigma[draw, order], order.argsort()[draw, z])


@order_draws_by_mean.slip
def means_alone(pi: Array, mu: Array, sigma: Array, z: Array) -> Draws:
    """You sort the means and leave the rest behind. A component moves as a whole."""
    return Draws(pi, np.sort(mu), sigma, z)


@order_draws_by_mean.slip
def order_for_rank(pi: Array, mu: Array, sigma: Array, z: Array) -> Draws:
    """Your z is right only for swaps. argsort says which old component comes j-th, and a label
    needs the answer to the opposite question."""
    return in_order(pi, mu, sigma, z)._replace(z=np.take_along_axis(mu.argsort(), z, axis=1))


@sorted_means_log_prior.derivation(K=3)
def derive_prior(proof: Proof, mu: Sym) -> Sym:
    increasing = sp.And(mu[0] < mu[1], mu[1] < mu[2])
    squares = sum((mean - 170) ** 2 for mean in mu)
    inside = sp.log(sp.factorial(3)) - squares / 200 - 3 * sp.log(200 * sp.pi) / 2
    log_prior = proof.define("ln p", sp.Piecewise((inside, increasing), (-sp.oo, True)))
    preimages = sum(sp.prod(normal(m, 170, 100) for m in order) for order in permutations(mu))
    with proof.case(increasing):
        proof.claim("each of the K! orders of μ sorts to μ", sp.log(preimages), log_prior)
        proof.step("they have one density: write it out", inside)
        proof.step("no vector sorts to a μ that does not increase", log_prior)
    return log_prior


def _log_unsorted(mu: Array, precision: float) -> float:
    return float(log_univariate(mu, PRIOR_MEAN, 1 / precision).sum())


@sorted_means_log_prior.solution
def log_prior(mu: Array) -> float:
    if (np.diff(mu) < 0).any():
        return -np.inf
    return float(scipy.special.gammaln(len(mu) + 1) + _log_unsorted(mu, PRIOR_PRECISION))


@sorted_means_log_prior.slip
def mass_lost(mu: Array) -> float:
    """Your density has a total mass below 1. How many unsorted vectors lead to the same mu?"""
    return float(log_prior(mu) - np.log(factorial(len(mu))))


@sorted_means_log_prior.slip
def any_order_allowed(mu: Array) -> float:
    """You give a density to means that do not increase. Can sorting produce them?"""
    return log_prior(np.sort(mu))
