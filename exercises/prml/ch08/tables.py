"""Tables over discrete variables, multiplied out and summed. They may hold symbols."""

from collections.abc import Iterable, Sequence
from math import prod
from typing import Any

import numpy as np

from checker.model import Array, Draw
from checker.numeric import expect, expect_close

# The variables, and a table with one axis for each.
Factor = tuple[tuple[Any, ...], Array]

INDEPENDENT_BELOW = 1e-9
DEPENDENT_ABOVE = 1e-3
_MOST_STATES_TO_ENUMERATE = 20_000


def potential(draw: Draw, *shape: int) -> Array:
    """A positive table in whole tenths, so that it can be retyped."""
    return np.asarray(draw.rng.integers(1, 31, shape) / 10)


def state_counts(draw: Draw, variables: int, most: int = 4) -> list[int]:
    """In every third case they are equal, so that a transposed table raises no error."""
    if draw.number % 3 == 0:
        return [2 + draw.number % 2] * variables
    return [int(count) for count in draw.rng.integers(2, most + 1, variables)]


def states_of(factors: Iterable[Factor]) -> dict[Any, int]:
    return {v: n for scope, table in factors for v, n in zip(scope, table.shape, strict=True)}


def summed(factors: Iterable[Factor], keep: Sequence[Any]) -> Array:
    """The whole product table, summed over all variables but `keep`, which orders the axes."""
    factors = list(factors)
    variables = list(dict.fromkeys([*keep, *states_of(factors)]))
    joint = np.ones((1,) * len(variables), dtype=int)
    for scope, table in factors:
        order = sorted(range(len(scope)), key=lambda axis: variables.index(scope[axis]))
        shape = [table.shape[scope.index(v)] if v in scope else 1 for v in variables]
        joint = joint * table.transpose(order).reshape(shape)
    return np.asarray(joint.sum(axis=tuple(range(len(keep), len(variables)))))


def marginal(factors: Iterable[Factor], keep: Sequence[Any]) -> Array:
    """The normalised marginal. A model too large to enumerate first loses some variables."""
    factors = list(factors)
    while prod(states_of(factors).values()) > _MOST_STATES_TO_ENUMERATE:
        factors = _without_one_variable(factors, keep)
    table = summed(factors, keep)
    return np.asarray(table / table.sum())


def _without_one_variable(factors: list[Factor], keep: Sequence[Any]) -> list[Factor]:
    """Sums over the variable that leaves the smallest table."""
    met: dict[Any, set[Any]] = {}
    for scope, _ in factors:
        for variable in scope:
            met.setdefault(variable, set()).update(scope)
    gone = min((v for v in met if v not in keep), key=lambda v: len(met[v]))
    rest = tuple(sorted(met[gone] - {gone}))
    merged = summed((factor for factor in factors if gone in factor[0]), rest)
    return [(rest, merged), *(factor for factor in factors if gone not in factor[0])]


def dependence(joint: Array) -> float:
    """For joint[x, y, z], the largest |p(x, y | z) − p(x | z) p(y | z)| where p(z) > 0."""
    slices = (table / table.sum() for table in np.moveaxis(joint, -1, 0) if table.sum() > 0)
    return max(float(np.abs(p - np.outer(p.sum(axis=1), p.sum(axis=0))).max()) for p in slices)


def expect_distribution(name: str, table: Array, axis: int | None = None) -> None:
    """The table is non-negative, and sums to 1 along `axis`, or else as a whole."""
    expect((table >= 0).all(), f"{name} has a negative entry")
    along = "" if axis is None else " along its last axis"
    is_normalised = table.size and np.abs(table.sum(axis=axis) - 1).max() <= 1e-9
    expect(is_normalised, f"{name} does not sum to 1{along}")


def expect_proportional(name: str, got: Array, expected: Array) -> None:
    """Equal up to a positive factor."""
    expect(0 < got.sum() < np.inf, f"{name} should have a positive, finite sum")
    expect_close(f"{name}, scaled to sum to 1,", got / got.sum(), expected / expected.sum())
