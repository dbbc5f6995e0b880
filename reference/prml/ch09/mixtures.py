"""The arithmetic of EM that mixtures of any kind share."""

import numpy as np

from checker.model import Array


def log_normalised(log_joint: Array) -> Array:
    """ln γ, from a table whose rows are ln p(x_n, z_n) up to a constant each."""
    return np.asarray(log_joint - np.logaddexp.reduce(log_joint, axis=1, keepdims=True))


def normalised(table: Array) -> Array:
    """Scaled to sum to 1 along the last axis."""
    return np.asarray(table / table.sum(axis=-1, keepdims=True))


def weighted_means(X: Array, gamma: Array) -> Array:
    return np.asarray(normalised(gamma.T) @ X)


def hardened(scores: Array) -> Array:
    """One-hot rows that mark each row's largest entry."""
    return np.asarray(np.eye(scores.shape[-1])[scores.argmax(axis=-1)])
