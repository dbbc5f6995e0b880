"""Monte Carlo estimates, each with its standard error."""

from collections.abc import Callable

import numpy as np
import scipy
from numpy.typing import ArrayLike

from checker.numeric.arrays import Array, LogDensity
from checker.numeric.comparison import Estimate
from checker.numeric.weighted import WeightedPoints

# Tails heavier than the target's keep the weights bounded, and so the errors honest.
_PROPOSAL_DEGREES = 4
_FITTING_DRAWS = 4_000
_FITTING_ROUNDS = 5


def sample_mean(draws: ArrayLike) -> Estimate:
    """The mean of independent draws, which lie along the first axis."""
    values = np.asarray(draws, dtype=float)
    return Estimate(values.mean(axis=0), values.std(axis=0, ddof=1) / np.sqrt(len(values)))


class WeightedSample(WeightedPoints):
    """Weighted points that were drawn at random, so that each result is an `Estimate`."""

    @property
    def log_mass(self) -> Estimate:
        relative_error = sample_mean(self.shares * len(self.shares)).standard_error
        return Estimate(self.log_total, relative_error)

    @property
    def mass(self) -> Estimate:
        mass = np.exp(self.log_total)
        return Estimate(mass, mass * self.log_mass.standard_error)

    def expect(self, function: Callable[[Array], Array]) -> Estimate:
        values = function(self.points)
        mean = np.tensordot(self.shares, values, axes=1)
        return Estimate(mean, np.sqrt(np.tensordot(self.shares**2, (values - mean) ** 2, axes=1)))


def importance_sample(
    log_density: LogDensity,
    near: ArrayLike,
    within: float,
    rng: np.random.Generator,
    draws: int = 40_000,
) -> WeightedSample:
    """Weigh draws from a Student's t that is first fitted to exp(`log_density`)."""
    centre = np.atleast_1d(np.asarray(near, dtype=float))
    spread = np.eye(len(centre)) * within**2

    def propose(count: int) -> tuple[Array, Array]:
        proposal = scipy.stats.multivariate_t(centre, spread, df=_PROPOSAL_DEGREES)
        points = proposal.rvs(count, random_state=rng).reshape(count, -1)
        return points, log_density(points) - proposal.logpdf(points) - np.log(count)

    for _ in range(_FITTING_ROUNDS):
        fit = WeightedPoints(*propose(_FITTING_DRAWS))
        # The old spread's share keeps the fit from collapsing onto a few heavy draws.
        centre, spread = fit.centre, fit.covariance + spread / 10
    return WeightedSample(*propose(draws))
