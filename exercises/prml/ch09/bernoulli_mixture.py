"""The Bernoulli mixture [9.47]: its inputs, and its probabilities from their definitions."""

from typing import Annotated, Any

import numpy as np

from checker.model import Array, Draw, choices, matrices
from exercises.prml.ch09.mixtures import D, K, N


def binary_data(draw: Draw) -> Any:
    """Each column holds both values, so that no weighted mean is 0 or 1."""
    return np.stack([draw(choices([0, 1], N)) for _ in range(draw(D))], axis=1)


BinaryData = Annotated[Array, choices([0, 1], N, D).drawn_by(binary_data)]
Biases = Annotated[
    Array, matrices(K, D, 0.1, 0.9).described("array of shape (K, D), of probabilities")
]


def component_probabilities(X: Array, mu: Array) -> Array:
    """p(x_n | μ_k) [9.48], with k on the last axis. X may be one vector."""
    x = X[..., None, :]
    return np.asarray(np.prod(mu**x * (1 - mu) ** (1 - x), axis=-1))


def expected_fit(X: Array, gamma: Array, mu: Array) -> float:
    """The terms of Q [9.55] that hold μ."""
    return float(np.sum(gamma * np.log(component_probabilities(X, mu))))
