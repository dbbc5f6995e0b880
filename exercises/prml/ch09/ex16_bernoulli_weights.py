"""The M step for the weights, with a Lagrange multiplier.

In the M step of a Bernoulli mixture, as of any other, the weights enter the objective only as

    Q(π) = ∑_n ∑_k γ_nk ln π_k.

Maximise it subject to ∑_k π_k = 1 [9.60], by finding where Q(π) + λ(∑_k π_k − 1) is stationary.
"""

from typing import NamedTuple

import numpy as np

from checker.model import Array, part
from checker.numeric import gradient
from exercises.prml.ch09.mixtures import Responsibilities, best_weights


class Stationary(NamedTuple):
    pi: Array
    lam: float


@part
def weights_and_multiplier(gamma: Responsibilities) -> Stationary:
    """Return (pi, lam): the weights, of shape (K,), and λ, with its sign as above.

    gamma has shape (N, K), and each of its rows is positive and sums to 1.
    """


weights_and_multiplier.case("a single point", N=1)
weights_and_multiplier.case("one with many components", N=4, K=6)


@weights_and_multiplier.verifier
def by_optimising(gamma: Array) -> Stationary:
    pi = best_weights(gamma)
    slopes = gradient(lambda p: np.sum(gamma * np.log(p)), pi, step=pi.min() / 100)
    return Stationary(pi, -slopes.mean())
