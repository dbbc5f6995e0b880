"""Drawing from a mixture.

A mixture of K Gaussians in D dimensions has the density

    p(x) = ∑_k alpha[k] N(x | means[k], covs[k]),

where N(x | m, S) is the Gaussian with mean m and covariance S. Each point comes from a single
component, and alpha[k] is the probability that this is component k.

alpha has shape (K,) and sums to 1, means has shape (K, D), and covs shape (K, D, D).
"""

from functools import cache
from typing import Annotated, NamedTuple

import numpy as np

from checker.model import (
    Array,
    Dim,
    Draw,
    Vector,
    covariances,
    data,
    distributions,
    generators,
    matrices,
    part,
    rounded,
    stacked,
)
from checker.numeric import Deviation, Target, WeightedPoints, expect, under_gaussian

K, D = Dim("K", max=3), Dim("D", max=3)
# Each component is judged on its own points, so none may have too few.
_MIN_WEIGHT = 0.2


def _not_small(draw: Draw) -> Array:
    return np.asarray(
        rounded(_MIN_WEIGHT + (1 - _MIN_WEIGHT * draw(K)) * draw(distributions(K)), 6)
    )


Count = Annotated[int, data("whole number", lambda draw: 1_000 + 10 * draw.number)]
Weights = Annotated[Array, distributions(K).drawn_by(_not_small)]
Means = Annotated[Array, matrices(K, D, -4, 4)]
Covs = Annotated[Array, stacked(K, covariances(D))]
Rng = Annotated[np.random.Generator, generators()]


class Draws(NamedTuple):
    z: Vector
    X: Array


@part(seconds=30)
def sample_gaussian_mixture(n: Count, alpha: Weights, means: Means, covs: Covs, rng: Rng) -> Draws:
    """Return (z, X): n independent draws, taking all randomness from rng.

    X has shape (n, D). z has shape (n,), and z[i] is the component, from 0 to K − 1, that drew
    X[i]. Leave the draws in the order in which they came.
    """


sample_gaussian_mixture.case("a mixture with very unequal weights", alpha=[0.2, 0.8], D=2)


@cache
def _standard_gaussian(component: int, size: int) -> Target:
    names = [f"whitened coordinate {d} in component {component}" for d in range(size)]
    return Target(under_gaussian(np.zeros(size), np.eye(size), order=24), names)


@sample_gaussian_mixture.verifier
def follows_the_model(
    answer: Draws, n: int, alpha: Array, means: Array, covs: Array
) -> list[Deviation]:
    """The labels follow alpha, and each component's points, whitened, a standard Gaussian."""
    labels, size = np.arange(len(alpha)), means.shape[1]
    deviations = Target(WeightedPoints(labels, np.log(alpha)), ["z"]).judge(answer.z, n)
    expect(np.isin(answer.z, labels).all(), f"each entry of z should be one of {labels.tolist()}")
    is_shaped = answer.X.shape == (n, size) or (size == 1 and answer.X.size == n)
    expect(is_shaped, f"X should have shape {(n, size)}, not {answer.X.shape}")
    for k in labels:
        points = answer.X.reshape(n, size)[answer.z == k]
        expect(len(points) > 1, f"component {k} draws far too few of the points")
        variances, axes = np.linalg.eigh(covs[k])
        whitened = (points - means[k]) @ (axes / np.sqrt(variances)) @ axes.T
        deviations += _standard_gaussian(int(k), size).judge(whitened, len(points))
    return deviations
