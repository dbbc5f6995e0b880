"""A sampler's draws against the distribution that they should follow."""

from dataclasses import dataclass

import numpy as np
import scipy

from checker.numeric.arrays import Array
from checker.numeric.pictures.charts import plot, series
from checker.numeric.pictures.densities import ellipse
from checker.numeric.pictures.kinds import Plot, Style

_BINS = 28
_TAIL = 0.002
_MAX_STATES = 12
_SHOWN_DRAWS = 150


@dataclass(frozen=True)
class TargetPictures:
    """Little enough of a target for a handout to store. `draws` are finite, one in each row."""

    names: list[str]
    # For each coordinate: its states and their shares, or points and the density there.
    marginals: list[tuple[Style, Array, Array]]
    mean: Array
    cov: Array

    @classmethod
    def of(cls, points: Array, shares: Array, names: list[str]) -> "TargetPictures":
        mean = shares @ points
        cov = (points - mean).T * shares @ (points - mean)
        with np.errstate(all="ignore"):
            return cls(names, [_marginal(column, shares) for column in points.T], mean, cov)

    def histogram(self, draws: Array, coordinate: int) -> Plot | None:
        name, column = self.names[coordinate], draws[:, coordinate]
        target = series("target", "expected", *self.marginals[coordinate])
        title = f"Your {len(draws):,} draws of {name}"
        if target.style == "bars":
            states, counts = np.unique(column, return_counts=True)
            if len(states) > 2 * _MAX_STATES or (states % 1).any():
                return None
            yours = series("your draws", "yours", "bars", states, counts / len(column))
            return plot(title, (name, "share"), [target, yours], x_counts=True)
        low, high = np.quantile(column, [_TAIL, 1 - _TAIL])
        # Draws that never move still need a bin of some width.
        least = target.points[1][0] - target.points[0][0]
        edges = np.linspace(low, high, _BINS + 1)
        if high - low < least:
            edges = (low + high + np.array([-least, least])) / 2
        heights = np.histogram(column, edges)[0] / len(column) / np.diff(edges)
        yours = series("your draws", "yours", "area", edges.repeat(2)[1:-1], heights.repeat(2))
        return plot(title, (name, "density"), [yours, target])

    def scatter(self, draws: Array, first: int, second: int) -> Plot | None:
        both = [first, second]
        pair = draws[:, both]
        some = pair[:: -(-len(pair) // _SHOWN_DRAWS)]
        drawn = [
            series(f"{len(some)} of your draws", "yours", "cloud", some[:, 0], some[:, 1]),
            ellipse("target", "expected", self.mean[both], self.cov[np.ix_(both, both)]),
            ellipse("all of yours", "yours", pair.mean(axis=0), np.cov(pair.T)),
        ]
        title = "Your draws, with ellipses at two standard deviations"
        return plot(title, (self.names[first], self.names[second]), drawn)

    def succession(self, draws: Array, coordinate: int) -> Plot | None:
        """Each draw against the one before, where independent ones form a shapeless cloud."""
        name, column = self.names[coordinate], draws[:, coordinate]
        every = -(-len(column) // _SHOWN_DRAWS)
        cloud = series("your draws", "yours", "cloud", column[:-1:every], column[1::every])
        title = f"Successive draws of {name}: independent ones show no trend"
        return plot(title, ("one draw", "the next"), [cloud])


def _marginal(column: Array, shares: Array) -> tuple[Style, Array, Array]:
    values, which = np.unique(column, return_inverse=True)
    masses = np.bincount(which, shares)
    if len(values) <= _MAX_STATES and not (values % 1).any():
        return "bars", values, masses
    # A histogram of a grid's nodes would be ragged. In normal scores the distribution function is
    # nearly straight, so there it can be interpolated between them.
    scores = scipy.special.ndtri((np.cumsum(masses) - masses / 2).clip(1e-12, 1 - 1e-12))
    low, high = np.interp(scipy.special.ndtri([_TAIL / 2, 1 - _TAIL / 2]), scores, values)
    edges = np.linspace(low, high, 3 * _BINS // 2)
    heights = np.diff(scipy.special.ndtr(np.interp(edges, values, scores))) / np.diff(edges)
    return "curve", (edges[1:] + edges[:-1]) / 2, heights
