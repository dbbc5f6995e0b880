"""The arithmetic of EM that mixtures of any kind share."""

import numpy as np

from checker.model import Array


def log_normalised(log_joint: Array) -> Array:
    """ln γ, from a table whose rows are ln p(x_n, z_n) up to a constant each."""
    # Without the shift, a row of huge entries would swallow the small term that normalises it.
    shifted = log_joint - log_joint.max(axis=1, keepdims=True)
    return np.asarray(shifted - np.logaddexp.reduce(shifted, axis=1, keepdims=True))


def normalised(table: Array) -> Array:
    """Scaled to sum to 1 along the last axis."""
    return np.asarray(table / table.sum(axis=-1, keepdims=True))


def weighted_means(X: Array, gamma: Array) -> Array:
    return np.asarray(normalised(gamma.T) @ X)


def hardened(scores: Array) -> Array:
    """One-hot rows that mark each row's largest entry."""
    return np.asarray(np.eye(scores.shape[-1])[scores.argmax(axis=-1)])
