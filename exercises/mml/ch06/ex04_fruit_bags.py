"""Which bag did the fruit come from?

There are B bags and F kinds of fruit. Bag b holds counts[b, f] pieces of kind f. A friend picks
bag b with probability prior[b], takes one of its pieces at random, each as likely as any other,
and shows you only the piece.

No bag is empty. A bag may lack the kind that you are shown, but some bag has it.
"""

from collections import Counter
from fractions import Fraction
from typing import Annotated

import numpy as np

from checker.model import Array, Dim, Draw, distributions, indices, matrices, part

B, F = Dim("B", max=4), Dim("F", max=4)


def _stocked(draw: Draw) -> Array:
    return np.asarray(draw.rng.integers(1, 10, (draw(B), draw(F))), dtype=float)


Prior = Annotated[Array, distributions(B)]
Counts = Annotated[
    Array, matrices(B, F).drawn_by(_stocked).described("array of shape (B, F), of whole numbers")
]
Fruit = Annotated[int, indices(F)]


@part
def bag_posterior(prior: Prior, counts: Counts, fruit: Fruit) -> Array:
    """Return the probability of each bag, with shape (B,), given a piece of the kind fruit."""


bag_posterior.case("the book's mango", prior=[0.6, 0.4], counts=[[4, 2], [4, 4]], fruit=0)
bag_posterior.case("a bag without that fruit", counts=[[3, 0], [0, 5], [2, 6]], fruit=1)


@bag_posterior.verifier
def by_listing_every_piece(prior: Prior, counts: Counts, fruit: Fruit) -> Array:
    chances = [Fraction(0)] * len(prior)
    for bag, row in enumerate(counts):
        pieces = [*Counter(dict(enumerate(map(int, row)))).elements()]
        for piece in pieces:
            if piece == fruit:
                chances[bag] += Fraction(prior[bag]) / len(pieces)
    return np.array([float(chance / sum(chances)) for chance in chances])
