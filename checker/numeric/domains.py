"""Constrained parameters as unconstrained numbers, so that a generic optimiser can move them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from checker.numeric.arrays import Array


@dataclass(frozen=True)
class Domain:
    """`place` maps any array of the shape of `start` into the domain."""

    start: Array
    place: Callable[[Array], Any]


def anywhere(start: ArrayLike) -> Domain:
    return Domain(np.asarray(start, dtype=float), lambda free: free)


def positive(start: ArrayLike) -> Domain:
    return Domain(np.log(np.asarray(start)), np.exp)


def in_unit_interval(start: ArrayLike) -> Domain:
    return Domain(-np.log(1 / np.asarray(start) - 1), lambda free: 1 / (1 + np.exp(-free)))


def on_simplex(start: ArrayLike) -> Domain:
    """Positive, and summing to 1 along the last axis."""
    logs = np.log(np.asarray(start))

    def place(free: Array) -> Any:
        weights = np.exp(np.concatenate([free, np.zeros((*free.shape[:-1], 1))], axis=-1))
        return weights / weights.sum(axis=-1, keepdims=True)

    return Domain(logs[..., :-1] - logs[..., -1:], place)


def positive_definite(start: Array) -> Domain:
    """One matrix, or a stack of them."""
    rows, columns = np.tril_indices(start.shape[-1])
    on_diagonal = rows == columns

    def place(free: Array) -> Any:
        factor = np.zeros(start.shape)
        factor[..., rows, columns] = np.where(on_diagonal, np.exp(free), free)
        return factor @ np.swapaxes(factor, -2, -1)

    entries = np.linalg.cholesky(start)[..., rows, columns]
    entries[..., on_diagonal] = np.log(entries[..., on_diagonal])
    return Domain(entries, place)
