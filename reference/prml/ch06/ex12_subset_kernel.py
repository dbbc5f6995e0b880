from collections.abc import Iterable
from itertools import combinations, product

import numpy as np
import sympy as sp

from checker.model import Array
from checker.proof import Proof, Sym
from exercises.prml.ch06.ex12_subset_kernel import shared_subsets, subset_features

_LARGEST_GROUND_SET = 4


def _subsets(elements: Iterable[int]) -> list[frozenset[int]]:
    """Smallest first."""
    listed = sorted(elements)
    return [frozenset(U) for size in range(len(listed) + 1) for U in combinations(listed, size)]


def _count_subsets(proof: Proof) -> None:
    n, j = proof.integer("n", positive=True), sp.Symbol("j", integer=True)
    by_size = sp.Sum(sp.binomial(n, j), (j, 0, n))
    proof.claim("counted by size, n shared elements form 2ⁿ subsets", by_size, 2**n)
    proof.step("the binomial theorem for (1 + 1)ⁿ", 2**n)


@subset_features.derivation
def derive_features(proof: Proof, solution: Sym) -> None:
    grounds = [set(range(size)) for size in range(_LARGEST_GROUND_SET + 1)]
    pairs = [(*pair, D) for D in grounds for pair in product(_subsets(D), repeat=2)]

    def multiply_to_the_intersection(instance: Sym) -> bool:
        A1, A2, D = instance
        return np.array_equal(solution(A1, D) * solution(A2, D), solution(A1 & A2, D))

    def count_its_subsets(instance: Sym) -> bool:
        A1, A2, D = instance
        return bool(solution(A1 & A2, D).sum() == 2 ** len(A1 & A2))

    proof.exhaust(
        "U lies in both sets exactly if it lies in A1 ∩ A2, so φ(A1)·φ(A2) = φ(A1 ∩ A2) entrywise",
        pairs,
        multiply_to_the_intersection,
    )
    proof.exhaust("the entries of φ(A1 ∩ A2) add up to 2^|A1 ∩ A2|", pairs, count_its_subsets)
    _count_subsets(proof)


@subset_features.solution
def indicators(A: set[int], D: set[int]) -> Array:
    return np.array([U.issubset(A) for U in _subsets(D)], dtype=int)


@subset_features.slip
def no_entry_for_the_empty_set(A: set[int], D: set[int]) -> Array:
    """Each of your inner products is 1 too small. Which U is a subset of every set?"""
    return indicators(A, D)[1:]


@subset_features.slip
def proper_subsets_only(A: set[int], D: set[int]) -> Array:
    """You count proper subsets only. A set is a subset of itself too."""
    return np.array([U.issubset(A) and len(U) < len(A) for U in _subsets(D)], dtype=int)


@subset_features.slip
def membership_vector(A: set[int], D: set[int]) -> Array:
    """You have one entry for each element of D, so the inner product counts shared elements. It
    should count shared subsets."""
    return np.array([element in A for element in sorted(D)], dtype=int)


@shared_subsets.derivation
def derive_shared(proof: Proof, solution: Sym) -> None:
    subsets = _subsets(range(_LARGEST_GROUND_SET))
    pairs = [*product(subsets, repeat=2)]
    proof.exhaust(
        "the subsets of A1 ∩ A2 are the U whose entry is 1 in both vectors",
        pairs,
        lambda pair: solution(*pair) == {U for U in subsets if all(map(U.issubset, pair))},
    )
    proof.exhaust(
        "there are 2^|A1 ∩ A2| of them",
        pairs,
        lambda pair: len(solution(*pair)) == 2 ** len(pair[0] & pair[1]),
    )
    _count_subsets(proof)


@shared_subsets.solution
def subsets_of_the_intersection(A1: set[int], A2: set[int]) -> set[frozenset[int]]:
    return set(_subsets(A1 & A2))


@shared_subsets.slip
def empty_set_left_out(A1: set[int], A2: set[int]) -> set[frozenset[int]]:
    """You are always one short. Which U is a subset of every set?"""
    return set(_subsets(A1 & A2)[1:])


@shared_subsets.slip
def the_sets_themselves_left_out(A1: set[int], A2: set[int]) -> set[frozenset[int]]:
    """You count proper subsets only. A set is a subset of itself too."""
    return set(_subsets(A1 & A2)) - {frozenset(A1), frozenset(A2)}


@shared_subsets.slip
def subsets_of_either(A1: set[int], A2: set[int]) -> set[frozenset[int]]:
    """You list the subsets of either set. A product of two entries is 1 only if both are."""
    return {*_subsets(A1), *_subsets(A2)}
