"""The clutter model [10.209–10.213]: its inputs, and its densities from their definitions."""

from typing import Annotated, Any

import numpy as np

from checker.model import Array, Dim, Draw, positives, probabilities, rounded, vectors
from checker.numeric import log_normal
from checker.numeric.arrays import LogDensity

D = Dim("D", max=4)


def _ambiguous_point(draw: Draw) -> Any:
    """Neither plainly signal nor plainly clutter, so that both terms of the likelihood count."""
    direction = draw.rng.normal(size=draw(D))
    distance = np.sqrt((draw["v_cav"] + 1) * draw.rng.uniform(1, 2 + 1.5 * draw(D)))
    return rounded(draw["m_cav"] + distance * direction / np.linalg.norm(direction))


Observation = Annotated[Array, vectors(D).drawn_by(_ambiguous_point)]
Mean = Annotated[Array, vectors(D)]
Variance = Annotated[float, positives(0.3, 4.0)]
ClutterWeight = Annotated[float, probabilities(0.15, 0.85)]
ClutterVariance = Annotated[float, positives(6.0, 20.0)]


def tilted(x: Array, mean: Array, variance: float, w: float, a: float) -> LogDensity:
    """The logarithm of N(θ | mean, variance·I) times the likelihood of x, as a function of θ."""
    with np.errstate(divide="ignore"):
        log_signal_share, log_clutter_share = np.log([1 - w, w])
    clutter = log_clutter_share + log_normal(x, 0.0, a)

    def log_density(theta: Array) -> Array:
        likelihood = np.logaddexp(log_signal_share + log_normal(x, theta, 1.0), clutter)
        return np.asarray(log_normal(theta, mean, variance) + likelihood)

    return log_density


def log_bump(theta: Array, centre: Array, variance: float) -> Array:
    """The logarithm of a site without its scale. The variance may be negative or infinite."""
    return np.asarray(-np.square(theta - centre).sum(axis=-1) / (2 * variance))


def search_box(x: Array, mean: Array, variance: float) -> tuple[Array, float]:
    """A centre and a radius that take in both places where the mass may lie."""
    return (x + mean) / 2, float(np.abs(x - mean).max() / 2 + 3 * np.sqrt(variance))
