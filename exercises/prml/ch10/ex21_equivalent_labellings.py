"""Equivalent labellings of a mixture.

A mixture of K Gaussians in D dimensions has the density ∑_k π_k N(x | μ_k, Σ_k). A setting of
its parameters is a tuple (pi, mu, Sigma), of shapes (K,), (K, D) and (K, D, D), also when K or D
is 1. The components' numbers mean nothing, so a posterior has many equivalent modes.

Find every setting that has the same density and differs from a given one only in how the
components are numbered. How many are there?
"""

from collections import Counter
from math import factorial, prod
from typing import Annotated, Any

from checker.model import Array, Dim, covariances, distributions, matrices, part, stacked
from checker.numeric import Mismatch, expect
from checker.numeric.comparison import is_close, same_shape

K, D = Dim("K", max=4), Dim("D", max=3)

type Setting = tuple[Array, Array, Array]


@part
def equivalent_settings(
    pi: Annotated[Array, distributions(K)],
    mu: Annotated[Array, matrices(K, D)],
    Sigma: Annotated[Array, stacked(K, covariances(D))],
) -> list[Setting]:
    """Return a list of all those settings (pi, mu, Sigma), the given one included, in any order.

    No setting may occur twice. Components may be exactly equal, in some or all of their
    parameters.
    """


_NARROW, _WIDE = [[1, 0.3], [0.3, 0.5]], [[2, -0.4], [-0.4, 3]]


def _pin(label: str, pi: Any, places: list[int], Sigma: Any) -> None:
    equivalent_settings.case(label, pi=pi, mu=[[0.5, place] for place in places], Sigma=Sigma)


_pin("one with two equal components", [0.3, 0.4, 0.3], [1, 2, 1], [_NARROW, _WIDE, _NARROW])
_pin("one with two equal pairs", [0.2, 0.3, 0.3, 0.2], [1, 2, 2, 1], [_NARROW] * 4)
_pin("one with three equal components", [0.2, 0.4, 0.2, 0.2], [1, 2, 1, 1], [_WIDE] * 4)
_pin("one in which only the weights differ", [0.2, 0.8], [1, 1], [_WIDE] * 2)
_pin("one in which only the means differ", [0.5, 0.5], [1, 2], [_WIDE] * 2)
_pin("one in which only the covariances differ", [0.5, 0.5], [1, 1], [_NARROW, _WIDE])


def _originals(setting: Setting, given: Setting) -> tuple[int, ...]:
    """For each component of a setting, the first given component that it equals."""
    expect(all(map(same_shape, setting, given)), "a setting has an array of the wrong shape")
    shaped = (ours.reshape(theirs.shape) for ours, theirs in zip(setting, given, strict=True))
    candidates = [*zip(*given, strict=True)]
    matches = [
        [all(map(is_close, component, candidate)) for candidate in candidates]
        for component in zip(*shaped, strict=True)
    ]
    if not all(map(any, matches)):
        raise Mismatch("a setting has a component that the given mixture lacks", setting)
    return tuple(row.index(True) for row in matches)


@equivalent_settings.verifier
def by_counting(pi: Array, mu: Array, Sigma: Array, answer: list[Setting]) -> None:
    given = pi, mu, Sigma
    groups = Counter(_originals(given, given))
    orders = [_originals(setting, given) for setting in answer]
    expect(all(Counter(order) == groups for order in orders), "a setting has another density")
    if len(set(orders)) < len(orders):
        raise Mismatch("a setting occurs twice", f"{len(orders)} settings, with repeats")
    wanted = factorial(len(pi)) // prod(map(factorial, groups.values()))
    if len(orders) != wanted:
        raise Mismatch("the list lacks some settings", f"{len(orders)} settings")
