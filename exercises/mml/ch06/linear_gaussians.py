"""What the verifiers of linear-Gaussian models share: exact simulation, and conditioning."""

from typing import NamedTuple

import numpy as np
import scipy

from checker.model import Array
from checker.numeric import WeightedPoints, log_normal, quadrature, under_gaussian


class Gaussian(NamedTuple):
    mean: Array
    cov: Array


def sources(mean: Array, *covs: Array) -> list[Array]:
    """Rows for independent Gaussians, the first with that mean and the rest with 0.

    The rows are equally likely and have the exact first and second moments, so that running a
    linear model on them is a simulation without noise.
    """
    ends = np.cumsum([len(cov) for cov in covs])
    points = under_gaussian(np.zeros(ends[-1]), scipy.linalg.block_diag(*covs), order=2).points
    first, *rest = np.split(points, ends[:-1], axis=1)
    return [mean + first, *rest]


def moments(*rows: Array) -> Gaussian:
    """Of the rows, set side by side."""
    law = WeightedPoints(np.hstack(rows), np.zeros(len(rows[0])))
    return Gaussian(law.mean, law.covariance)


def regressed(hidden: Array, seen: Array, at: Array) -> Gaussian:
    """For jointly Gaussian rows, the conditional is the least-squares fit with its residuals."""
    offsets = seen - seen.mean(axis=0)
    slopes = np.linalg.lstsq(offsets, hidden - hidden.mean(axis=0))[0]
    return moments(hidden - (seen - at) @ slopes)


def by_bayes_rule(prior: Gaussian, A: Array, noise: Array, y: Array) -> Gaussian:
    """The posterior of x from y = Ax + noise, on a grid."""
    posterior = quadrature(
        lambda x: log_normal(x, *prior) + log_normal(y, x @ A.T, noise),
        prior.mean,
        3 * np.sqrt(np.trace(prior.cov)),
    )
    return Gaussian(posterior.mean, posterior.covariance)
