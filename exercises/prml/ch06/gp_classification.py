"""Gaussian process classification: its inputs, and its Laplace approximation found numerically."""

from typing import Annotated, Any

import numpy as np

from checker.model import Array, Dim, Draw, Tolerance, choices, covariances, positives, rounded
from checker.numeric import gradient

N = Dim("N", max=5)
_COMPLEX_STEP = 1e-30
_MAX_NEWTON_STEPS = 50
_SETTLED = 1e-9


def latent_covariance(draw: Draw, size: int) -> Any:
    """K + νI [6.75], at points that are close enough for W and C not to commute."""
    x = draw.rng.uniform(-1.5, 1.5, size)
    closeness = np.exp(-draw(positives(0.4, 2.0)) * np.subtract.outer(x, x) ** 2 / 2)
    return rounded(draw(positives(1.0, 5.0)) * closeness + draw(positives(0.1, 0.5)) * np.eye(size))


Labels = Annotated[Array, choices([0, 1], N)]
Prior = Annotated[Array, covariances(N).drawn_by(lambda draw: latent_covariance(draw, draw(N)))]
# A sum of terms of either sign, each of order 1, which may cancel to almost nothing.
SignedSum = Annotated[float, Tolerance(absolute=1e-9)]

_WORKED_GAPS = np.subtract.outer([-1, 0, 0.5, 2], [-1, 0, 0.5, 2]) ** 2 / 2
WORKED_LABELS = np.array([1.0, 1.0, 0.0, 1.0])
WORKED_PRIOR = 4 * np.exp(-_WORKED_GAPS) + 0.1 * np.eye(4)
WORKED_PRIOR_SLOPE = -4 * _WORKED_GAPS * np.exp(-_WORKED_GAPS)


def log_likelihoods(a: Array, t: Array) -> Array:
    """ln p(t_n | a_n) for each point."""
    return np.asarray(-np.log(1 + np.exp(np.where(t == 1, -a, a))))


def likelihood_derivatives(a: Array, t: Array) -> tuple[Array, Array]:
    """The gradient and Hessian of ln p(t | a). Each term has one variable, so all move at once."""

    def slopes(shift: Array | float) -> Array:
        # A complex step loses no digits, which leaves enough for two further differences.
        return np.asarray(log_likelihoods(a + shift + 1j * _COMPLEX_STEP, t).imag / _COMPLEX_STEP)

    return slopes(0.0), np.diag(gradient(slopes, 0.0))


def posterior_precision(a: Array, t: Array, C: Array) -> Array:
    """Minus the Hessian of the log posterior."""
    return np.asarray(np.linalg.inv(C) - likelihood_derivatives(a, t)[1])


def posterior_mode(t: Array, C: Array, start: Array | None = None) -> Array:
    a, prior_precision = np.zeros(len(t)) if start is None else start, np.linalg.inv(C)
    for _ in range(_MAX_NEWTON_STEPS):
        slope, curvature = likelihood_derivatives(a, t)
        move = np.linalg.solve(prior_precision - curvature, slope - prior_precision @ a)
        a = a + move
        if np.abs(move).max() < _SETTLED:
            return a
    raise ValueError("the search for the mode did not settle")
