"""A sampler's draws against the distribution that they should follow."""

import numpy as np
import scipy

from checker.numeric.arrays import Array
from checker.numeric.pictures.charts import plot, series
from checker.numeric.pictures.densities import ellipse
from checker.numeric.pictures.kinds import Plot, Series

_BINS = 28
_TAIL = 0.002
_MAX_STATES = 12
_SHOWN_DRAWS = 150


class TargetPictures:
    """Of a target given as weighted points. `draws` are finite, with one in each row."""

    def __init__(self, points: Array, shares: Array, names: list[str]) -> None:
        self._points, self._shares, self._names = points, shares, names
        self._marginals: dict[int, Series] = {}

    def histogram(self, draws: Array, coordinate: int) -> Plot | None:
        name, column = self._names[coordinate], draws[:, coordinate]
        if coordinate not in self._marginals:
            self._marginals[coordinate] = _marginal(self._points[:, coordinate], self._shares)
        target = self._marginals[coordinate]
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
        pair, points = draws[:, [first, second]], self._points[:, [first, second]]
        mean = self._shares @ points
        cov = (points - mean).T * self._shares @ (points - mean)
        some = pair[:: -(-len(pair) // _SHOWN_DRAWS)]
        drawn = [
            series(f"{len(some)} of your draws", "yours", "cloud", some[:, 0], some[:, 1]),
            ellipse("target", "expected", mean, cov),
            ellipse("all of yours", "yours", pair.mean(axis=0), np.cov(pair.T)),
        ]
        title = "Your draws, with ellipses at two standard deviations"
        return plot(title, (self._names[first], self._names[second]), drawn)

    def succession(self, draws: Array, coordinate: int) -> Plot | None:
        """Each draw against the one before, where independent ones form a shapeless cloud."""
        name, column = self._names[coordinate], draws[:, coordinate]
        every = -(-len(column) // _SHOWN_DRAWS)
        cloud = series("your draws", "yours", "cloud", column[:-1:every], column[1::every])
        title = f"Successive draws of {name}: independent ones show no trend"
        return plot(title, ("one draw", "the next"), [cloud])


def _marginal(column: Array, shares: Array) -> Series:
    values, which = np.unique(column, return_inverse=True)
    masses = np.bincount(which, shares)
    if len(values) <= _MAX_STATES and not (values % 1).any():
        return series("target", "expected", "bars", values, masses)
    # A histogram of a grid's nodes would be ragged. In normal scores the distribution function is
    # nearly straight, so there it can be interpolated between them.
    scores = scipy.special.ndtri((np.cumsum(masses) - masses / 2).clip(1e-12, 1 - 1e-12))
    low, high = np.interp(scipy.special.ndtri([_TAIL / 2, 1 - _TAIL / 2]), scores, values)
    edges = np.linspace(low, high, 3 * _BINS // 2)
    heights = np.diff(scipy.special.ndtr(np.interp(edges, values, scores))) / np.diff(edges)
    return series("target", "expected", "curve", (edges[1:] + edges[:-1]) / 2, heights)
