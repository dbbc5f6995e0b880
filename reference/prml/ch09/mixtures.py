"""The arithmetic of EM that mixtures of any kind share."""

import numpy as np

from checker.model import Array
from reference.probabilities import normalised


def log_normalised(log_joint: Array) -> Array:
    """ln γ, from a table whose rows are ln p(x_n, z_n) up to a constant each."""
    return np.asarray(log_joint - np.logaddexp.reduce(log_joint, axis=1, keepdims=True))


def weighted_means(X: Array, gamma: Array) -> Array:
    return np.asarray(normalised(gamma.T, axis=-1) @ X)


def hardened(scores: Array) -> Array:
    """One-hot rows that mark each row's largest entry."""
    return np.asarray(np.eye(scores.shape[-1])[scores.argmax(axis=-1)])
