"""Label switching.

A Gaussian mixture has K components, with weights pi, means mu and standard deviations sigma. Point
i belongs to component z[i], an integer from 0 to K − 1. The prior treats all components alike, so
renumbering them changes neither the prior nor the likelihood. The posterior therefore has a copy
of each mode for every numbering, and separate chains may settle in different copies.

To relabel a state is to renumber its components: each keeps its own weight, mean and deviation,
and each point stays in the component that it was in. The means of a state are all different.
"""

from itertools import permutations
from math import factorial
from typing import Annotated, Any, NamedTuple

import numpy as np
import scipy

from checker.model import Array, Draw, Vector, data, distributions, matrices, part, vectors
from checker.numeric import expect, expect_close, expect_same_up_to_relabelling
from exercises.bayes.mixture_model import Deviations, K, Labels, N, S, Weights, log_mean_prior


def _distinct_means(draw: Draw) -> Any:
    return draw.rng.choice(np.arange(150.0, 190.0, 0.5), draw(K), replace=False)


DistinctMeans = Annotated[Array, vectors(K).drawn_by(_distinct_means)]


@part
def mixture_relabellings(
    pi: Weights, mu: DistinctMeans, sigma: Deviations, z: Labels
) -> list[tuple[Vector, Vector, Vector, Vector]]:
    """Return a list of all the relabellings (pi, mu, sigma, z) of this state, itself included.

    Each comes once, in any order.
    """


mixture_relabellings.case("three occupied components", K=3, z=np.array([2, 0, 1, 0]))


@mixture_relabellings.verifier
def by_what_each_point_sees(
    answer: list[tuple[Array, ...]], pi: Array, mu: Array, sigma: Array, z: Array
) -> None:
    for *components, labels in answer:
        expect_same_up_to_relabelling("a state", components, [pi, mu, sigma])
        expect(np.isin(labels, range(len(pi))).all(), "some label is not one of 0, …, K − 1")
        # With the components intact, this leaves each point's factor in the likelihood as it was.
        expect_close("the mean of each point's component", components[1][labels.astype(int)], mu[z])
    orders = {tuple(np.argsort(state[1])) for state in answer}
    expect(len(orders) == len(answer), "some relabelling comes twice")
    expect(len(orders) == factorial(len(pi)), "some relabellings are missing")


def switched_draws(draw: Draw) -> dict[str, Any]:
    """Ordered draws, and the same as a chain whose labels switch at random would give them."""
    ordered = (
        draw(distributions(S, K)),
        np.sort([_distinct_means(draw) for _ in range(draw(S))]),
        draw(matrices(S, K, 2.0, 9.5)),
        draw.rng.integers(0, draw(K), (draw(S), draw(N))),
    )
    pi, mu, sigma, z = (np.empty_like(rows) for rows in ordered)
    for s in range(draw(S)):
        # A cycle of three or more differs from its inverse.
        is_cycle = s == 0 and draw.number % 2
        names = np.roll(range(draw(K)), 1) if is_cycle else draw.rng.permutation(draw(K))
        pi[s, names], mu[s, names], sigma[s, names] = (rows[s] for rows in ordered[:3])
        z[s] = names[ordered[3][s]]
    return {"pi": pi, "mu": mu, "sigma": sigma, "z": z, "before_switching": ordered}


class Draws(NamedTuple):
    pi: Array
    mu: Array
    sigma: Array
    z: Array


@part
def order_draws_by_mean(
    pi: Annotated[Array, distributions(S, K).taken_from(switched_draws, "pi")],
    mu: Annotated[Array, matrices(S, K).taken_from(switched_draws, "mu")],
    sigma: Annotated[Array, matrices(S, K, 2.0, 9.5).taken_from(switched_draws, "sigma")],
    z: Annotated[Array, data("integer array of shape (S, N)").taken_from(switched_draws, "z")],
) -> Draws:
    """Relabel each of S draws so that its means increase, and return (pi, mu, sigma, z).

    Row s of each array belongs to draw s: pi, mu and sigma have shape (S, K), and z has shape
    (S, N). The results have the same shapes. Afterwards, separate chains can be compared.
    """


@order_draws_by_mean.verifier
def by_undoing_the_switches(before_switching: tuple[Array, ...]) -> Draws:
    return Draws(*(rows.astype(float) for rows in before_switching))


def _mostly_sorted_means(draw: Draw) -> Any:
    means = _distinct_means(draw)
    return means if draw.number % 4 == 3 else np.sort(means)


@part
def sorted_means_log_prior(
    mu: Annotated[Array, vectors(K).drawn_by(_mostly_sorted_means)],
) -> float:
    """A model can break the symmetry itself: draw K independent values, and sort them upwards.

    Each value is N(170, precision 0.01), where a precision is 1 / variance. Return the natural log
    of the sorted vector's density at mu, or −inf where that density is 0.
    """


sorted_means_log_prior.case("means that do not increase", mu=[160, 180, 170])
sorted_means_log_prior.case("means that only just increase", mu=[169.99, 170])


@sorted_means_log_prior.verifier
def by_summing_over_preimages(mu: Array) -> float:
    candidates = np.array([*permutations(mu)])
    sorts_to_mu = (np.sort(candidates) == mu).all(axis=1)
    return float(
        scipy.special.logsumexp(np.where(sorts_to_mu, log_mean_prior(candidates), -np.inf))
    )
