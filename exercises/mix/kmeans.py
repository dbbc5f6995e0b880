"""K-means as EM without noise.

In a mixture of K Gaussians, component k has the weight alpha[k] > 0, the mean means[k] and the
covariance variance·I, the same for all. Only the means are learned. One step of EM on the rows
x_n of X has two halves:

    E step: find the responsibilities gamma[n, k] = p(component k | x_n), at the given means;
    M step: find the new means m_k that maximise ∑_n ∑_k gamma[n, k] ln N(x_n | m_k, variance·I).

Here N(x | m, vI) = (2πv)^(−D/2) exp(−‖x − m‖²/(2v)). Show that, as the variance falls to 0, this
becomes a step of K-means.

X has shape (N, D), alpha (K,), and means and new_means (K, D). Each point has one mean that is
clearly the closest to it, and each mean is the closest to some point.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np

from checker.model import (
    Array,
    Dim,
    Draw,
    Tolerance,
    distributions,
    matrices,
    part,
    positives,
    rounded,
)
from checker.numeric.pictures import Picture, fall_in_one_step
from exercises.prml.ch09.gaussian_mixture import log_joint
from exercises.prml.ch09.mixtures import D, K, by_bayes
from exercises.prml.ch09.prototypes import squared_distances

N = Dim("N", min=3, max=8)
_MIN_LEAD = 0.05
_NEARLY_NO_VARIANCE = 1e-4


def clusters(draw: Draw) -> dict[str, Any]:
    while True:
        means = draw(matrices(K, D))
        X = rounded(means[draw.rng.permutation(draw(N)) % draw(K)] + draw(matrices(N, D, -1, 1)))
        squares = squared_distances(X, means)
        leads = np.diff(np.sort(squares)[:, :2])
        if leads.min() > _MIN_LEAD and len(set(squares.argmin(axis=1))) == draw(K):
            return {"X": X, "means": means}


Points = Annotated[Array, matrices(N, D).taken_from(clusters, "X")]
Means = Annotated[Array, matrices(K, D).taken_from(clusters, "means")]
Weights = Annotated[Array, distributions(K)]
Variance = Annotated[float, positives(0.05, 3)]
NewMeans = Annotated[Array, Tolerance(absolute=1e-10)]


class SoftStep(NamedTuple):
    gamma: Array
    new_means: NewMeans


class HardStep(NamedTuple):
    labels: Array
    new_means: NewMeans


@part
def soft_kmeans_step(X: Points, alpha: Weights, means: Means, variance: Variance) -> SoftStep:
    """Return (gamma, new_means) for one step of EM. gamma has shape (N, K).

    The variance may be as small as 1e-6.
    """


soft_kmeans_step.case("a tiny variance", variance=1e-6, D=3)


@soft_kmeans_step.verifier
def by_bayes_and_least_squares(X: Array, alpha: Array, means: Array, variance: float) -> SoftStep:
    gamma = by_bayes(log_joint(X, alpha, means, [variance] * len(alpha)))
    fits = [np.linalg.lstsq(root[:, None], root[:, None] * X)[0] for root in np.sqrt(gamma.T)]
    return SoftStep(gamma, np.vstack(fits))


@soft_kmeans_step.picture
def likelihood_that_falls(
    X: Array, alpha: Array, means: Array, variance: float, answer: SoftStep, expected: SoftStep
) -> Picture | None:
    settings = means, answer.new_means, expected.new_means
    tables = (log_joint(X, alpha, mu, [variance] * len(alpha)) for mu in settings)
    return fall_in_one_step(
        "log likelihood", *(np.logaddexp.reduce(table, axis=1).sum() for table in tables)
    )


@part
def hard_em_step(X: Points, alpha: Weights, means: Means) -> HardStep:
    """Return (labels, new_means) for the limit of that step as the variance falls to 0.

    labels has shape (N,): labels[n] is the k, from 0 to K − 1, for which gamma[n, k] tends to 1.
    """


hard_em_step.case(
    "a point near the border, with very unequal weights",
    X=[[-1.5], [0.1], [2.0], [-0.7]],
    alpha=[0.95, 0.05],
    means=[[-1], [1]],
)


@hard_em_step.verifier
def by_shrinking_the_variance(X: Array, alpha: Array, means: Array) -> HardStep:
    gamma, new_means = by_bayes_and_least_squares(X, alpha, means, _NEARLY_NO_VARIANCE)
    return HardStep(gamma @ np.arange(len(alpha)), new_means)
