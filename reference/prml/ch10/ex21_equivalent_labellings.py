from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations, combinations_with_replacement, permutations
from math import factorial, prod

import numpy as np
import sympy as sp

from checker.model import Array
from checker.proof import Proof, Sym, normal
from exercises.prml.ch10.ex21_equivalent_labellings import Setting, equivalent_settings

_LARGEST = 4


@equivalent_settings.derivation
def derive(proof: Proof, solution: Sym) -> None:
    K = proof.size("K")
    title = "K distinct components have K! orders, by induction: one more can go in K + 1 places"
    proof.claim(title, (K + 1) * sp.factorial(K), sp.factorial(K + 1))
    proof.step("the factorial's recursion", sp.factorial(K + 1))

    x, kinds = proof.scalar("x"), range(_LARGEST)
    pi, mu = proof.table("π", _LARGEST), proof.table("μ", _LARGEST, 1)
    Sigma = proof.table("Σ", _LARGEST, 1, 1)
    # A pattern says which of the symbolic components stands in each place.
    patterns = [[*p] for size in kinds for p in combinations_with_replacement(kinds, size + 1)]
    found = [(pattern, solution(pi[pattern], mu[pattern], Sigma[pattern])) for pattern in patterns]

    def density(pi: Array, mu: Array, Sigma: Array) -> Sym:
        return sum(w * normal(x, m, v) for w, m, v in zip(pi, mu.flat, Sigma.flat, strict=True))

    def keeps_the_density(instance: Sym) -> bool:
        pattern, settings = instance
        given = density(pi[pattern], mu[pattern], Sigma[pattern])
        return all(density(*setting) == given for setting in settings)

    def is_complete(instance: Sym) -> bool:
        pattern, settings = instance
        count = factorial(len(pattern)) // prod(map(factorial, Counter(pattern).values()))
        return len({tuple(weights) for weights, _, _ in settings}) == len(settings) == count

    title = "for K ≤ 4, moving whole components only reorders the terms of the density's sum"
    proof.exhaust(title, found, keeps_the_density)
    title = "n equal components have n! orders that look alike, which leaves K!/∏ n! settings"
    proof.exhaust(title, found, is_complete)


def _settings(orders: Iterable[Sequence[int]], *given: Array) -> list[Setting]:
    """The distinct settings that those orders give."""
    pi, mu, Sigma = given
    keys = [(pi[k], *mu[k], *Sigma[k].flat) for k in range(len(pi))]
    distinct = {tuple(keys[k] for k in order): [*order] for order in orders}
    return [(pi[order], mu[order], Sigma[order]) for order in distinct.values()]


@equivalent_settings.solution
def solve(pi: Array, mu: Array, Sigma: Array) -> list[Setting]:
    return _settings(permutations(range(len(pi))), pi, mu, Sigma)


@equivalent_settings.slip
def rotations_only(pi: Array, mu: Array, Sigma: Array) -> list[Setting]:
    """You only rotate the components. From three on, there are other ways to number them."""
    return _settings((np.roll(range(len(pi)), k).tolist() for k in range(len(pi))), pi, mu, Sigma)


@equivalent_settings.slip
def single_swaps_only(pi: Array, mu: Array, Sigma: Array) -> list[Setting]:
    """You swap one pair at a time. Some numberings take several swaps."""
    places = range(len(pi))
    swaps = [[{i: j, j: i}.get(k, k) for k in places] for i, j in combinations(places, 2)]
    return _settings([places, *swaps], pi, mu, Sigma)


@equivalent_settings.slip
def means_only(pi: Array, mu: Array, Sigma: Array) -> list[Setting]:
    """You reorder the means alone, which changes the density. What must move with them?"""
    return [(pi, mu[[*order]], Sigma) for order in permutations(range(len(pi)))]


@equivalent_settings.slip
def repeats_kept(pi: Array, mu: Array, Sigma: Array) -> list[Setting]:
    """Swapping two equal components gives the same setting again, and you list it twice."""
    return [(pi[p], mu[p], Sigma[p]) for p in map(list, permutations(range(len(pi))))]
