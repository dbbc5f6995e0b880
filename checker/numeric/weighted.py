"""A density represented by weighted points."""

from collections.abc import Callable
from typing import Any

import numpy as np

from checker.numeric.arrays import Array


class WeightedPoints:
    """The mass of an unnormalised density, and expectations under its normalised form."""

    def __init__(self, points: Array, log_weights: Array) -> None:
        peak = log_weights.max()
        weights = np.exp(log_weights - peak)
        self.points = points
        self.shares = weights / weights.sum()
        self.log_total = float(peak + np.log(weights.sum()))
        self.centre: Array = np.tensordot(self.shares, points, axes=1)

    @property
    def log_mass(self) -> Any:
        return self.log_total

    @property
    def mass(self) -> Any:
        return float(np.exp(self.log_total))

    def expect(self, function: Callable[[Array], Array]) -> Any:
        """The expectation of `function`, which takes all the points at once."""
        return np.tensordot(self.shares, function(self.points), axes=1)

    @property
    def mean(self) -> Any:
        return self.expect(lambda x: x)

    @property
    def covariance(self) -> Any:
        offsets = self.points - self.centre
        return self.expect(lambda _: offsets[:, :, None] * offsets[:, None, :])

    @property
    def total_variance(self) -> Any:
        """The trace of the covariance."""
        return self.expect(lambda x: np.square(x - self.centre).sum(axis=1))
