"""A mixture of independent coins.

A vector x of D bits is drawn in two stages. First a component k is picked, with probability
alpha[k]. Then the bits are drawn independently, and bit j is 1 with probability theta[k, j].

alpha has shape (K,) and sums to 1. theta has shape (K, D), and its entries may be exactly 0 or 1.
Although the bits are independent given k, they are not independent when k is hidden.
"""

from functools import reduce
from typing import Annotated, NamedTuple

import numpy as np

from checker.model import Array, Dim, choices, distributions, matrices, part

K, D = Dim("K", max=4), Dim("D", max=5)
Bits = Annotated[Array, choices([0, 1], D)]
Weights = Annotated[Array, distributions(K)]
Biases = Annotated[
    Array, matrices(K, D, 0.05, 0.95).described("array of shape (K, D), of probabilities")
]

_CERTAIN_BITS = [[1, 0, 0.3], [0, 1, 0.6]]


class Moments(NamedTuple):
    mean: Array
    cov: Array


def _table(alpha: Array, theta: Array) -> Array:
    """The probability of every x, with an axis for each bit."""
    tables = [reduce(np.multiply.outer, np.c_[1 - row, row]) for row in theta]
    return np.asarray(np.average(tables, axis=0, weights=alpha))


@part
def bernoulli_mixture_pmf(x: Bits, alpha: Weights, theta: Biases) -> float:
    """Return the probability of x, an array of shape (D,) of 0s and 1s."""


bernoulli_mixture_pmf.case("a mixture with certain bits", x=[1, 0, 1], theta=_CERTAIN_BITS)
bernoulli_mixture_pmf.case("an impossible x", x=[1, 1, 0], theta=_CERTAIN_BITS)


@bernoulli_mixture_pmf.verifier
def by_looking_it_up(x: Bits, alpha: Weights, theta: Biases) -> float:
    return float(_table(alpha, theta)[tuple(x.astype(int))])


@part
def bernoulli_mixture_moments(alpha: Weights, theta: Biases) -> Moments:
    """Return (mean, cov): the mean of x, with shape (D,), and its covariance, with shape (D, D)."""


bernoulli_mixture_moments.case("a mixture with certain bits", theta=_CERTAIN_BITS)


@bernoulli_mixture_moments.verifier
def by_enumeration(alpha: Weights, theta: Biases) -> Moments:
    table = _table(alpha, theta)
    every_x, chances = np.array([*np.ndindex(table.shape)]), table.ravel()
    return Moments(chances @ every_x, np.cov(every_x.T, aweights=chances, bias=True))
