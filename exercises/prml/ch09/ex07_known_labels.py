"""Maximum likelihood with known labels.

Suppose that we are told which component of a Gaussian mixture each point x_n came from. With
z_nk = 1 if it was component k, and 0 otherwise, the log likelihood is

    ∑_n ∑_k z_nk {ln π_k + ln N(x_n | μ_k, Σ_k)} [9.36].

Maximise it over the weights, which sum to 1, the means and the covariances.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np

from checker.model import Array, Draw, Scale, data, matrices, part, rounded, sizes
from checker.numeric import anywhere, maximiser, positive_definite
from exercises.prml.ch09.gaussian_mixture import expected_fit
from exercises.prml.ch09.mixtures import D, K, N, best_weights

UNIT = Scale()
_LEAST_VARIANCE = 0.1


def _group(draw: Draw, extra: int) -> Any:
    """Points that lie well away from any one hyperplane."""
    while True:
        points = draw(matrices(draw(D) + 1 + extra, D))
        if np.linalg.eigvalsh(np.atleast_2d(np.cov(points.T))).min() > _LEAST_VARIANCE:
            return points


def labelled(draw: Draw) -> dict[str, Any]:
    groups = [_group(draw, int(extra)) for extra in draw.rng.permutation(draw(K) + 1)[1:]]
    labels = np.repeat(np.arange(draw(K)), [*map(len, groups)])
    order, unit = draw.rng.permutation(len(labels)), draw(UNIT)
    return {"X": rounded(np.vstack(groups)[order] * unit), "labels": labels[order], "unit": unit}


class Mixture(NamedTuple):
    pi: Array
    mu: Array
    Sigma: Array


@part
def fit_labelled(
    X: Annotated[Array, matrices(N, D).taken_from(labelled, "X")],
    labels: Annotated[Array, data("int array of shape (N,)").taken_from(labelled, "labels")],
    K: Annotated[int, sizes(K)],
) -> Mixture:
    """Return (pi, mu, Sigma), of shapes (K,), (K, D) and (K, D, D), in the order of the labels.

    X has shape (N, D), and labels[n], from 0 to K − 1, is the component of X[n]. Each component
    has at least D + 1 points. The data may be in very small or very large units.
    """


@fit_labelled.verifier
def by_optimising(X: Array, labels: Array, K: int, unit: float) -> Mixture:
    z, size = np.eye(K)[labels], X.shape[1]

    # No term holds two components, and K small searches are far quicker than one large one.
    def best_component(k: int) -> list[Any]:
        domains = anywhere(np.zeros((1, size))), positive_definite(np.eye(size))
        return maximiser(lambda mean, cov: expected_fit(X / unit, z[:, [k]], mean, cov), *domains)

    means, covs = zip(*map(best_component, range(K)), strict=True)
    return Mixture(best_weights(z), np.vstack(means) * unit, np.array(covs) * unit**2)
