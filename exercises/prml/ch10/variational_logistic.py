"""Variational logistic regression [10.151–10.159]: its inputs, and its bound by definition."""

from collections.abc import Callable
from typing import Annotated, Any

import numpy as np
import scipy

from checker.model import Array, Dim, Draw, Tolerance, choices, covariances, matrices, vectors
from checker.numeric import gradient, log_normal
from checker.numeric.arrays import LogDensity

N, M = Dim("N", max=5), Dim("M", max=3)


def away_from_zero(draw: Draw, *shape: Dim) -> Any:
    """Features of size 0.5 or more, so that no ξ is close to 0, where the bound is flat."""
    sizes = np.round(draw.rng.uniform(0.5, 2.0, [*map(draw, shape)]), 2)
    return sizes * draw.rng.choice([-1, 1], sizes.shape)


Design = Annotated[Array, matrices(N, M).drawn_by(lambda draw: away_from_zero(draw, N, M))]
Targets = Annotated[Array, choices([0, 1], N)]
Mean = Annotated[Array, vectors(M)]
Covariance = Annotated[Array, covariances(M)]
Contacts = Annotated[Array, vectors(N, 0.3, 5.0)]
# Near a stationary point it has no scale of its own.
Gradient = Annotated[Array, Tolerance(absolute=1e-9)]


def log_h(w: Array, Phi: Array, t: Any, xi: Any) -> Any:
    """The logarithm of the likelihood's lower bound, for each row of w."""
    a, lam = w @ Phi.T, (scipy.special.expit(xi) - 0.5) / (2 * xi)
    return (scipy.special.log_expit(xi) + a * t - (a + xi) / 2 - lam * (a**2 - xi**2)).sum(axis=1)


def bounded_joint(Phi: Array, t: Any, m0: Array, S0: Array, xi: Any) -> LogDensity:
    return lambda w: log_h(w, Phi, t, xi) + log_normal(w, m0, S0)


def best_contact(objective: Callable[[float], Any]) -> float:
    """The ξ > 0 at which the objective stops rising."""
    log_xi = scipy.optimize.brentq(
        lambda log_xi: gradient(lambda at: objective(np.exp(at)), log_xi), -3, 5, xtol=1e-10
    )
    return float(np.exp(log_xi))
