"""One random draw of every symbol. Values are arrays whose last two axes are rows and columns."""

import math
from dataclasses import dataclass, field
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from checker.audit.leaves import Leaf
from checker.audit.limits import Budget, Undefined
from checker.audit.traits import stem

Value = NDArray[Any]
Key = tuple[str, tuple[int, ...]]
# Ranges for scalars of unknown sign, tried in turn so that every logarithm is defined in one.
_USUAL_RANGES = ((0.2, 0.9), (0.5, 2.2), (0.15, 0.45), (1.2, 3.0))


def scalar(value: float) -> Value:
    return np.array([[value]], dtype=float)


@dataclass
class World:
    seed: int
    leaves: dict[str, Leaf]
    sizes: list[int]
    named: dict[str, int]
    states: dict[str, int]
    budget: Budget
    indices: dict[str, int]
    is_zero_based: bool = False
    # Whether unknown distributions make their variables independent.
    is_independent: bool = False
    # Letters that are drawn afresh, to see what depends on them.
    redrawn: frozenset[str] = frozenset()
    parameters: list[Key] = field(default_factory=list)
    values: dict[Key, Value] = field(default_factory=dict)
    tables: dict[object, Value] = field(default_factory=dict)

    def shape(self, name: str) -> tuple[int, int]:
        rows, columns = self.leaves[name].shape
        return self.sizes[rows], self.sizes[columns]

    def value(self, key: Key) -> Value:
        if key not in self.values:
            self.values[key] = self.variant(key, int(stem(key[0]) in self.redrawn))
        return self.values[key]

    def noise(self, label: object, *shape: int) -> Value:
        """Uniform on (-1, 1), and the same whenever the label is."""
        if (label, shape) not in self.tables:
            self.budget.spend(3)
            random = Random(f"{self.seed} {label}")
            numbers = [2 * random.random() - 1 for _ in range(math.prod(shape))]
            self.tables[label, shape] = np.array(numbers).reshape(shape)
        return self.tables[label, shape]

    def variant(self, key: Key, variant: int) -> Value:
        leaf, shape = self.leaves[key[0]], self.shape(key[0])
        if "simplex" in leaf.traits.flags and (key[1] or shape[1] == 1 < shape[0]):
            return self._weight(leaf, key[1], shape, variant)
        if "orthonormal" in leaf.traits.flags and len(key[1]) == 1 == shape[1] < shape[0]:
            if not 1 <= key[1][0] <= shape[0]:
                raise Undefined
            basis = np.linalg.qr(self.noise((key[0], variant), shape[0], shape[0]))[0]
            return basis[:, [key[1][0] - 1]]
        noise = self.noise((key, variant), *shape)
        flags = leaf.traits.flags
        if "binary" in flags or "sign" in flags:
            return np.where(noise > 0, 1.0, -1.0 if "sign" in flags else 0.0)
        if shape == (1, 1):
            return self._number(leaf, noise)
        self.budget.spend(4)
        if min(shape) > 1:
            return _matrix(noise, flags, leaf.traits.low >= 0)
        if leaf.traits.low >= 0 or "positive" in flags:
            return np.asarray(0.55 + 0.35 * noise)
        return np.asarray(noise / np.linalg.norm(noise)) if "unit" in flags else noise

    def _number(self, leaf: Leaf, noise: Value) -> Value:
        low, high, flags = leaf.traits.low, leaf.traits.high, leaf.traits.flags
        start, end = _USUAL_RANGES[self.seed % len(_USUAL_RANGES)]
        if "integer" in flags:
            return np.round(max(low, 0) + 3 + 2.4 * noise)
        if math.isfinite(low) and math.isfinite(high):
            start, end = low + 0.15 * (high - low), high - 0.15 * (high - low)
        elif math.isfinite(low):
            start, end = low + start, low + end
        elif math.isfinite(high):
            start, end = (high - end, high - start) if high <= 0 else (0.15 * high, 0.85 * high)
        elif "real" in flags and "definite" not in flags and self.seed % 2:
            start, end = (-1.5, -0.2) if self.seed % 4 == 3 else (-1.5, 1.5)
        return np.asarray(start + (end - start) * (noise + 1) / 2)

    def _weight(
        self, leaf: Leaf, indices: tuple[int, ...], shape: tuple[int, int], variant: int
    ) -> Value:
        """One of several weights that sum to one."""
        axis = leaf.traits.axis if leaf.traits.axis < len(indices) else -1
        others, count = list(indices), shape[0]
        if shape == (1, 1):
            place, count = others.pop(axis), self.sizes[leaf.axes[axis]]
        weights = 1.3 + self.noise((leaf.name, tuple(others), variant), count, 1)
        if "binary" in leaf.traits.flags:
            weights = 1.0 * (weights == weights.max())
        weights = weights / weights.sum()
        if shape != (1, 1):
            return np.asarray(weights)
        if not 1 - self.is_zero_based <= place <= count:
            raise Undefined
        return scalar(weights[place - 1, 0])


def _matrix(noise: Value, flags: frozenset[str], is_positive: bool) -> Value:
    """Well conditioned, and if square with a positive determinant, so that ln|A| is defined."""
    left, spectrum, right = np.linalg.svd(noise, full_matrices=False)
    spectrum = 0.6 + 0.6 * spectrum
    if "orthogonal" in flags:
        return np.asarray(left @ right)
    if noise.shape[0] != noise.shape[1]:
        return np.asarray(left * spectrum @ right)
    diagonal = np.diag(1.2 + 0.7 * np.diag(noise))
    if "diagonal" in flags:
        return diagonal
    if "definite" in flags or "symmetric" in flags:
        return np.asarray(left * spectrum @ left.T)
    if "skew" in flags:
        return np.asarray(noise - noise.T)
    if "lower" in flags or "upper" in flags:
        return np.asarray(
            diagonal + (np.tril(noise, -1) if "lower" in flags else np.triu(noise, 1))
        )
    if is_positive:
        return np.asarray(diagonal + 0.3 * (1 + noise))
    # Near enough to positive definite that sums of such matrices keep a positive determinant.
    return np.asarray(left * spectrum @ left.T + 0.5 * (noise - noise.T))


@dataclass(frozen=True)
class Frame:
    """What the enclosing operators have bound. Each adds one leading axis to the values."""

    values: dict[Key, Value] = field(default_factory=dict)
    indices: dict[str, int] = field(default_factory=dict)
    states: dict[Key, Value] = field(default_factory=dict)
    depth: int = 0
    # Collects the unbound leaves that an evaluation reads.
    seen: dict[Key, None] | None = None
    # How far the variable of an implicit derivative has moved.
    drift: Value | None = None

    def spread(self, points: Value) -> Value:
        """Points along their first axis, laid out on a new leading axis."""
        return points.reshape(len(points), *[1] * self.depth, *points.shape[1:])

    def gathered(self, value: Value, count: int) -> Value:
        """A result from one level down, with its leading axis at full length."""
        value = value.reshape((1,) * (self.depth + 3 - value.ndim) + value.shape)
        return np.broadcast_to(value, (count, *value.shape[1:]))
