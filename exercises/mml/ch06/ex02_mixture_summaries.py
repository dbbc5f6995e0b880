"""The marginals, mean, modes and median of a Gaussian mixture.

A mixture of K Gaussians in the plane (D = 2) has the density

    p(x) = ∑_k weights[k] N(x | means[k], covs[k]),

where N(x | m, S) = (2π)^(−D/2) |S|^(−1/2) exp(−½ (x − m)ᵀ S⁻¹ (x − m)). The weights are
positive and sum to 1. Their shape is (K,), that of means (K, 2), and that of covs (K, 2, 2).

A mixture on the line is p(x) = ∑_k weights[k] N(x | means[k], variances[k]), with three arrays
of shape (K,). No variance, in any direction, is much below 0.3.

Modes and medians have no closed form. Find them numerically, to within 1e-5. No peak that you
are asked for is nearly flat, or about to split or vanish.
"""

from collections.abc import Callable
from typing import Annotated, Any

import numpy as np
import scipy

from checker.model import Array, Tolerance, called_at, indices, part, reals
from checker.numeric import WeightedPoints, maximise
from checker.numeric.pictures import Picture, plot, series
from exercises.mml.ch06.mixtures import (
    BOOK_MIXTURE,
    BOOK_X,
    BOOK_Y,
    COVS,
    MEANS,
    MEANS_1D,
    VARIANCES,
    WEIGHTS,
    D,
    log_density,
    on_the_line,
    plane,
    with_one_summit,
)

Weights = Annotated[Array, WEIGHTS]
Means = Annotated[Array, MEANS]
Covs = Annotated[Array, COVS]
Coordinate = Annotated[int, indices(D)]
Density = Annotated[
    Callable[[float], float], called_at(reals(-4, 4), times=24), Tolerance(of_largest=0)
]

LineWeights = Annotated[Array, WEIGHTS.taken_from(on_the_line, "weights")]
LineMeans = Annotated[Array, MEANS_1D.taken_from(on_the_line, "means")]
Variances = Annotated[Array, VARIANCES.taken_from(on_the_line, "variances")]

SummitWeights = Annotated[Array, WEIGHTS.taken_from(with_one_summit, "weights")]
SummitMeans = Annotated[Array, MEANS.taken_from(with_one_summit, "means")]
SummitCovs = Annotated[Array, COVS.taken_from(with_one_summit, "covs")]

SEARCHED = Tolerance(absolute=1e-5)
_REACH = 24


@part
def mixture_marginal(weights: Weights, means: Means, covs: Covs, d: Coordinate) -> Density:
    """Return the marginal density of coordinate d (0 or 1), as a function of one number."""


mixture_marginal.case("the book's mixture, in x", **BOOK_MIXTURE, d=0)
mixture_marginal.case("the book's mixture, in y", **BOOK_MIXTURE, d=1)


@mixture_marginal.verifier
def by_integrating_out(weights: Weights, means: Means, covs: Covs, d: Coordinate) -> Density:
    other = np.linspace(-_REACH, _REACH, 241)

    def density(t: float) -> float:
        points = np.insert(other[:, None], d, t, axis=1)
        return float(np.trapezoid(np.exp(log_density(points, weights, means, covs)), other))

    return density


@part
def mixture_mean(
    weights: Weights, means: Means, covs: Covs
) -> Annotated[Array, Tolerance(absolute=1e-10)]:
    """Return the mean of the mixture in the plane, with shape (2,)."""


mixture_mean.case("the book's mixture", **BOOK_MIXTURE)


@mixture_mean.verifier
def by_quadrature(weights: Weights, means: Means, covs: Covs) -> Any:
    points = plane(_REACH, 0.4).reshape(-1, 2)
    return WeightedPoints(points, log_density(points, weights, means, covs)).mean


@part
def mixture_modes_1d(
    weights: LineWeights, means: LineMeans, variances: Variances
) -> Annotated[Array, SEARCHED]:
    """Return every local maximum of a mixture on the line, as an array in increasing order."""


mixture_modes_1d.case("the book's marginal of x", **BOOK_X)
mixture_modes_1d.case("the book's marginal of y", **BOOK_Y)
mixture_modes_1d.case(
    "a mixture with three peaks",
    weights=[0.2, 0.7, 0.1],
    means=[3, 0, -3],
    variances=[0.4, 0.6, 0.3],
)


@mixture_modes_1d.verifier
def by_comparing_neighbours(weights: Array, means: Array, variances: Array) -> Array:
    def height(x: Array) -> Array:
        return log_density(x, weights, means, variances)

    line = np.arange(-_REACH, _REACH, 0.01)[:, None]
    heights = height(line)
    is_peak = (heights[1:-1] > heights[:-2]) & (heights[1:-1] >= heights[2:])
    return np.concatenate([maximise(height, start) for start in line[1:-1][is_peak]])


@mixture_modes_1d.picture
def modes_on_the_density(
    weights: Array, means: Array, variances: Array, answer: Array, expected: Array
) -> Picture | None:
    return _on_the_density("modes", weights, means, variances, answer, expected)


def _on_the_density(
    what: str, weights: Array, means: Array, variances: Array, yours: Any, right: Any
) -> Picture | None:
    def height(x: Any) -> Array:
        return np.exp(log_density(np.reshape(x, (-1, 1)), weights, means, variances))

    reach = 3.5 * np.sqrt(variances)
    line = np.linspace(min(means - reach), max(means + reach), 120)
    drawn = [
        series("p(x)", "given", "curve", line, height(line)),
        series("expected", "expected", "points", right, height(right)),
        series("yours", "yours", "points", yours, height(yours)),
    ]
    return plot(f"Your {what} on the mixture's density", ("x", "density"), drawn)


@part
def mixture_median_1d(
    weights: LineWeights, means: LineMeans, variances: Variances
) -> Annotated[float, SEARCHED]:
    """Return the point that has half the mass of a mixture on the line on each side."""


mixture_median_1d.case("the book's marginal of x", **BOOK_X)
mixture_median_1d.case("the book's marginal of y", **BOOK_Y)


@mixture_median_1d.verifier
def by_accumulating_mass(weights: Array, means: Array, variances: Array) -> float:
    line = np.arange(-_REACH, _REACH, 0.002)
    density = np.exp(log_density(line[:, None], weights, means, variances))
    mass = scipy.integrate.cumulative_simpson(density, dx=0.002, initial=0)
    return float(np.interp(0.5, mass, line))


@mixture_median_1d.picture
def median_on_the_density(
    weights: Array, means: Array, variances: Array, answer: float, expected: float
) -> Picture | None:
    return _on_the_density("median", weights, means, variances, answer, expected)


@part
def mixture_mode_2d(
    weights: SummitWeights, means: SummitMeans, covs: SummitCovs
) -> Annotated[Array, SEARCHED]:
    """Return the point of the plane, of shape (2,), at which the density is highest.

    There may be other peaks, but they are clearly lower.
    """


mixture_mode_2d.case("the book's mixture", **BOOK_MIXTURE)
mixture_mode_2d.case(
    "a mixture whose highest peak is not near its densest mean",
    weights=[0.4, 0.4, 0.2],
    means=[[0.1, 1], [1.9, 1], [8, 5]],
    covs=[np.eye(2), np.eye(2), 0.4 * np.eye(2)],
)


@mixture_mode_2d.verifier
def by_grid_search(weights: Array, means: Array, covs: Array) -> Array:
    def height(x: Array) -> Array:
        return log_density(x, weights, means, covs)

    points = plane(12, 0.25).reshape(-1, 2)
    return maximise(height, points[height(points).argmax()])
