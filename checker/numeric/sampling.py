"""Judges draws by their distribution.

Averages of smooth statistics are compared with the target's. Their standard errors come from the
target's own spread and from the number of effective draws that the statement demands, never from
the draws: a wrong sampler cannot widen its own tolerance. The errors are pooled over all cases.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np
import scipy

from checker.numeric.arrays import Array
from checker.numeric.comparison import FALSE_ALARM_RATE, Mismatch
from checker.numeric.monte_carlo import WeightedSample
from checker.numeric.pictures import Sketch
from checker.numeric.pictures.draws import TargetPictures
from checker.numeric.weighted import WeightedPoints

# Room for a hundred statistics, and ten times more for tails that are not quite Gaussian.
_RATE_A_STATISTIC = FALSE_ALARM_RATE / 1_000
_FREQUENCIES = (1, 2, 4)
_CONSTANT = 1e-9
_MAX_SCORE = 1e50


@dataclass(frozen=True)
class Deviation:
    """One statistic of one case's draws. A verifier returns a list of these."""

    what: str
    got: float
    expected: float
    standard_error: float
    advice: str = ""
    # The error is the true one and not a bound, so scores that are all too small are wrong too.
    is_exact: bool = False
    sketch: Sketch | None = field(default=None, compare=False, repr=False)

    @property
    def score(self) -> float:
        """In standard errors, and bounded, so that wild draws overflow nothing."""
        score = (self.got - self.expected) / float(self.standard_error)
        return score if abs(score) < _MAX_SCORE else _MAX_SCORE


def chance_limit(count: int) -> float:
    """The largest sum of `count` squared scores that chance can account for."""
    return float(scipy.special.chdtri(count, _RATE_A_STATISTIC))


def chance_floor(count: int) -> float:
    """The smallest such sum."""
    return float(scipy.special.chdtri(count, 1 - _RATE_A_STATISTIC))


class Target:
    """A distribution that draws should follow. `names` are those of its coordinates."""

    def __init__(self, law: WeightedPoints, names: Sequence[str] = ()) -> None:
        points, shares = law.points.reshape(len(law.shares), -1), law.shares
        size = points.shape[1]
        self._names = list(names) or [f"coordinate {n}" if size > 1 else "x" for n in range(size)]
        self._centre = shares @ points
        self._spread = np.sqrt(shares @ (points - self._centre) ** 2)
        # A target that is itself a sample has an error of its own.
        self._own_noise = float(shares @ shares) if isinstance(law, WeightedSample) else 0.0
        self._pictures = TargetPictures.of(points, shares, self._names)
        self._moments = {}
        for what, values, _ in self._statistics(points):
            mean = float(shares @ values)
            self._moments[what] = mean, float(np.sqrt(shares @ (values - mean) ** 2))

    def as_data(self) -> dict[str, Any]:
        """For a handout. From it, `from_data` makes a target with the same verdicts."""
        return vars(self) | {"_pictures": vars(self._pictures)}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> "Target":
        target = cls.__new__(cls)
        vars(target).update(data, _pictures=TargetPictures(**data["_pictures"]))
        return target

    def judge(self, draws: Array, count: int, worth: int | None = None) -> list[Deviation]:
        """`count` draws, as rows. For a chain, `worth` is how many independent ones they equal."""
        wanted = (count, len(self._names))
        if draws.squeeze().shape != tuple(length for length in wanted if length > 1):
            raise Mismatch(f"the draws should have shape {wanted}, not {draws.shape}")
        if not np.isfinite(draws).all():
            raise Mismatch("the draws are not all finite")
        draws = draws.reshape(wanted)
        noise = np.sqrt(1 / (worth or count) + self._own_noise)
        advice = self._advice(draws, worth) if worth else ""
        deviations = []
        for what, values, sketch in self._statistics(draws):
            mean, spread = self._moments[what]
            error = max(spread * noise, _CONSTANT * (abs(mean) or 1))
            is_exact = not (worth or self._own_noise) and error == spread * noise
            is_exact = is_exact and what.startswith("the mean of")
            got = float(values.mean())
            deviations.append(Deviation(what, got, mean, error, advice, is_exact, sketch))
        return deviations if worth else [*deviations, *self._serial_correlations(draws)]

    def _statistics(self, points: Array) -> Iterator[tuple[str, Array, Sketch]]:
        """Each with the picture in which an error of it shows."""
        offsets = points - self._centre
        histograms = [partial(self._pictures.histogram, points, n) for n in range(len(self._names))]
        for n, name in enumerate(self._names):
            yield f"the mean of {name}", points[:, n], histograms[n]
            yield (
                f"the mean square of {name} about its true mean",
                offsets[:, n] ** 2,
                histograms[n],
            )
        for i, j in combinations(range(len(self._names)), 2):
            # Bounded, since a product's tails are too heavy for a Gaussian error.
            pair = np.prod(np.tanh(self._standardised(points)[:, [i, j]]), axis=1)
            what = f"the dependence between {self._names[i]} and {self._names[j]}"
            yield what, pair, partial(self._pictures.scatter, points, i, j)
        columns = self._standardised(points).T
        for name, column, histogram in zip(self._names, columns, histograms, strict=True):
            for k in _FREQUENCIES:
                for wave in (np.cos, np.sin):
                    what = f"the shape of {name} (the mean of {wave.__name__}({k}·standard score))"
                    yield what, wave(k * column), histogram

    def _standardised(self, points: Array) -> Array:
        return np.asarray((points - self._centre) / np.where(self._spread, self._spread, 1))

    def _serial_correlations(self, draws: Array) -> Iterator[Deviation]:
        for n, column in enumerate(np.tanh(self._standardised(draws)).T):
            if (spread := column.std()) > _CONSTANT:
                column = (column - column.mean()) / spread
                what = f"the correlation between successive draws of {self._names[n]}"
                got = float(np.mean(column[1:] * column[:-1]))
                sketch = partial(self._pictures.succession, draws, n)
                yield Deviation(what, got, 0, len(column) ** -0.5, sketch=sketch)

    def _advice(self, draws: Array, worth: int) -> str:
        """A rough effective sample size, from batch means. It informs, and moves no verdict."""
        batches = np.array([batch.mean(axis=0) for batch in np.array_split(draws, 20)])
        effective = np.min(20 * draws.var(axis=0) / (batches.var(axis=0) + 1e-300))
        if effective >= worth / 2:
            return ""
        return f"Your chain may mix too slowly: it is worth about {effective:.0f} draws"
