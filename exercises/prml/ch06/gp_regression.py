"""Gaussian process regression: its inputs, and the joint density of old and new targets."""

from typing import Annotated

import numpy as np

from checker.model import Array, Dim, matrices, positives, vectors
from checker.numeric import log_normal
from checker.numeric.arrays import LogDensity
from exercises.prml.ch06.kernels import D, KernelFunction, kernel_matrix

N = Dim("N", max=5)
TrainingInputs = Annotated[Array, matrices(N, D, -1.5, 1.5)]
NewInput = Annotated[Array, vectors(D, -1.5, 1.5)]
Targets = Annotated[Array, vectors(N)]
Precision = Annotated[float, positives(0.5, 20.0)]


def target_covariance(kernel: KernelFunction, beta: float, *inputs: Array) -> Array:
    """The covariance [6.62] of the noisy targets at all those inputs."""
    points = np.vstack(inputs)
    return kernel_matrix(kernel, points, points) + np.eye(len(points)) / beta


def log_joint(cov: Array, observed: Array) -> LogDensity:
    """ln N((observed, new) | 0, cov) as a function of the new targets."""
    return lambda new: log_normal(np.hstack([np.tile(observed, (len(new), 1)), new]), 0.0, cov)
