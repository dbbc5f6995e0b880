"""Relevance vector regression [7.79, 7.80]: its inputs, and its densities as they are defined."""

from typing import Annotated, Any

import numpy as np

from checker.model import Array, Dim, Draw, Scale, matrices, positives, rounded, vectors
from checker.numeric import log_normal
from exercises.gaussians import gaussian_from, log_independent_normals
from exercises.prml.units import precisions

N = Dim("N", max=6)
M = Dim("M", max=4)
# The unit of the targets, and so of the weights.
UNIT = Scale()

_TRIES = 1000
# In prior standard deviations. Re-estimation divides by the squares of the posterior means.
_SMALLEST_MEAN = 0.02


def _features(draw: Draw) -> Any:
    """Away from 0, so that the data say something about every weight."""
    sizes = draw(matrices(N, M, 0.3, 2.0))
    return sizes * draw.rng.choice([-1, 1], sizes.shape)


def draw_targets(draw: Draw, Phi: Array, alpha: Array, beta: float) -> Array:
    """Targets from the model itself, for which no weight's posterior mean is close to 0."""
    whitened = np.sqrt(beta / alpha) * Phi
    gain = np.linalg.pinv(np.vstack([whitened, np.eye(len(alpha))]))[:, : len(Phi)]
    for _ in range(_TRIES):
        t = whitened @ draw.rng.normal(size=len(alpha)) + draw.rng.normal(size=len(Phi))
        if np.abs(gain @ t).min() > _SMALLEST_MEAN:
            return np.asarray(rounded(t / np.sqrt(beta)))
    raise ValueError("some column of Phi has no effect on the targets")


DESIGNS = matrices(N, M).drawn_by(_features)
WEIGHT_PRECISIONS = precisions(vectors(M, 0.4, 4.0), UNIT)
NOISE_PRECISIONS = precisions(positives(0.3, 4.0), UNIT)
TARGETS = vectors(N).drawn_by(
    lambda draw: draw_targets(draw, draw["Phi"], draw["alpha"], draw["beta"])
)

Design = Annotated[Array, DESIGNS]
Targets = Annotated[Array, TARGETS]
WeightPrecisions = Annotated[Array, WEIGHT_PRECISIONS]
NoisePrecision = Annotated[float, NOISE_PRECISIONS]


def log_joint(w: Array, Phi: Array, t: Array, alpha: Array, beta: float) -> Any:
    """ln p(t | w, β) p(w | α), for one w or for each row."""
    return log_independent_normals(t - w @ Phi.T, beta) + log_independent_normals(w, alpha)


def target_covariance(Phi: Array, alpha: Array, beta: float) -> Array:
    """Each weight and the noise are independent, so their covariances add."""
    from_weights = (np.outer(u, u) / precision for u, precision in zip(Phi.T, alpha, strict=True))
    return sum(from_weights, np.eye(len(Phi)) / beta)


def log_marginal(Phi: Array, t: Array, alpha: Array, beta: float) -> float:
    """The log evidence ln p(t | α, β)."""
    return float(log_normal(t, 0.0, target_covariance(Phi, alpha, beta)))


def weight_posterior(Phi: Array, t: Array, alpha: Array, beta: float) -> tuple[Array, Array]:
    """The posterior's mean and precision, from differences of the log joint density."""
    return gaussian_from(lambda w: log_joint(w, Phi, t, alpha, beta), len(alpha), beta**-0.5)
