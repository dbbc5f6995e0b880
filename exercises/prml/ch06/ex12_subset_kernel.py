"""A kernel on subsets.

For subsets A1 and A2 of a finite set D, let k(A1, A2) = 2^|A1 ∩ A2| [6.27]. Here |A| is the number
of elements of A.

Show that k is an inner product. The feature vector of A has one entry for each subset U of D,
which is 1 if U is a subset of A and 0 otherwise [6.95].

Sets are Python sets of whole numbers, and any of them may be empty.

Erratum: The sentence after [6.27] calls |A| the number of subsets of A.
"""

from itertools import compress, product
from typing import Annotated

import numpy as np

from checker.model import Dim, Draw, Samples, Vector, called_at, data, part
from checker.numeric import expect
from exercises.prml.ch06.kernels import expect_gram

SIZE = Dim("size", max=5)


def _ground_set(draw: Draw) -> set[int]:
    return set(draw.rng.choice(20, draw(SIZE), replace=False).tolist())


def _subset_of_ground_set(draw: Draw) -> set[int]:
    return {element for element in sorted(draw["D"]) if draw.rng.random() < 0.6}


def _small_set(draw: Draw) -> set[int]:
    return set(draw.rng.choice(7, draw.rng.integers(draw(SIZE) + 2), replace=False).tolist())


GroundSet = Annotated[set[int], data("set of whole numbers", _ground_set)]
SmallSet = Annotated[set[int], data("set of whole numbers", _small_set)]
Subset = Annotated[set[int], called_at(data("subset of D", _subset_of_ground_set), times=8)]


@part
def subset_features(A: Subset, D: GroundSet) -> Vector:
    """Return the feature vector of A, an array of zeros and ones.

    The entries may come in any order, as long as it is the same for every subset A of one D.
    """


subset_features.case("the empty ground set", D=set())


@subset_features.verifier
def gram_counts_shared_elements(answer: Samples, D: set[int]) -> None:
    shared = np.array(
        [[len(first & second) for second in answer.points] for first in answer.points]
    )
    expect_gram(answer, 2.0**shared)
    expect(answer.values.shape[1] == 2 ** len(D), "the vector needs one entry for each subset of D")
    expect(np.isin(answer.values, (0, 1)).all(), "the entries must all be 0 or 1")


@part
def shared_subsets(A1: SmallSet, A2: SmallSet) -> set[frozenset[int]]:
    """Return the set of those U, each a frozenset, that add 1 to the inner product of the feature
    vectors of A1 and A2."""


shared_subsets.case("one set inside the other", A1={1, 4}, A2={0, 1, 4})
shared_subsets.case("a pair of sets that overlap", A1={0, 1, 2, 5}, A2={1, 2, 3, 5})
shared_subsets.case("a pair of disjoint sets", A1={0, 2}, A2={1, 3})
shared_subsets.case("an empty set", A1=set(), A2={1, 3})


@shared_subsets.verifier
def by_trying_every_entry(A1: set[int], A2: set[int]) -> frozenset[frozenset[int]]:
    ground = sorted(A1 | A2)
    entries = (frozenset(compress(ground, mask)) for mask in product((0, 1), repeat=len(ground)))
    return frozenset(U for U in entries if U <= A1 and U <= A2)
