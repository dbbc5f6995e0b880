"""Distances to the prototypes of K-means, and points that have a clear nearest one."""

import numpy as np

from checker.model import Array, Draw, matrices
from exercises.prml.ch09.mixtures import D, K

_MARGIN = 0.1


def squared_distances(X: Array, mu: Array) -> Array:
    """‖x_n − μ_k‖², with k on the last axis. X may be one point."""
    return np.asarray(np.square(X[..., None, :] - mu).sum(axis=-1))


def without_ties(draw: Draw, count: int) -> tuple[Array, Array]:
    """Points and prototypes. No point is close to a prototype, or to a tie between two."""
    while True:
        X, mu = draw(matrices(count, D)), draw(matrices(K, D))
        distances = np.sort(np.sqrt(squared_distances(X, mu)), axis=1)
        if np.diff(distances[:, :2], prepend=0).min() > _MARGIN:
            return X, mu
