"""Standard distributions as weighted points, for expectations that use no closed form.

Each is a product of one-dimensional rules, and becomes a sample if that would be too large.
"""

from collections.abc import Callable, Sequence
from math import prod

import numpy as np
from numpy.typing import ArrayLike

from checker.numeric.arrays import Array
from checker.numeric.monte_carlo import WeightedSample
from checker.numeric.weighted import WeightedPoints

_MAX_GRID_POINTS = 300_000
_DRAWS = 40_000
_NEGLIGIBLE = 30.0  # log units below the peak

# Nodes, and the logarithms of their weights.
Rule = tuple[Array, Array]


def under_gaussian(mean: ArrayLike, cov: ArrayLike, order: int = 3) -> WeightedPoints:
    """Rows of points, exact for polynomials of degree below 2·`order`."""
    centre = np.atleast_1d(mean)
    nodes, log_weights = _product([_hermite(order)] * len(centre))
    return WeightedPoints(centre + nodes @ np.linalg.cholesky(np.atleast_2d(cov)).T, log_weights)


def under_gamma(shape: float, rate: float) -> WeightedPoints:
    """Points that are numbers."""
    nodes, log_weights = _gamma(shape)
    return WeightedPoints(nodes / rate, log_weights)


def under_dirichlet(alpha: ArrayLike, rng: np.random.Generator | None = None) -> WeightedPoints:
    """Rows of points. Past three components, give `rng`."""
    counts = np.asarray(alpha, dtype=float)
    # Break a stick: each share of what is left is an independent Beta variable.
    rules = [_logit_beta(counts[k], counts[k + 1 :].sum()) for k in range(len(counts) - 1)]
    if _is_too_large(rules):
        return _sample(rng, lambda rng: rng.dirichlet(counts, _DRAWS))
    logits, log_weights = _product(rules)
    log_left = np.cumsum(np.pad(-np.logaddexp(0, logits), ((0, 0), (1, 0))), axis=1)
    log_shares = np.pad(-np.logaddexp(0, -logits), ((0, 0), (0, 1)))
    return WeightedPoints(np.exp(log_left + log_shares), log_weights)


def under_wishart(
    scale: Array, degrees: float, rng: np.random.Generator | None = None
) -> WeightedPoints:
    """Points that are matrices, with the mean `degrees`·`scale`. Past 2×2, give `rng`."""
    size = len(scale)
    shapes, below = (degrees - np.arange(size)) / 2, np.tril_indices(size, -1)

    def assembled(variables: Array) -> Array:
        factors = np.sqrt(2 * variables[:, :size])[:, None, :] * np.eye(size)
        factors[:, *below] = variables[:, size:]
        factors = np.linalg.cholesky(scale) @ factors
        return np.asarray(factors @ factors.transpose(0, 2, 1))

    def draw(rng: np.random.Generator) -> Array:
        normals = rng.normal(size=(_DRAWS, len(below[0])))
        return assembled(np.hstack([rng.gamma(shapes, size=(_DRAWS, size)), normals]))

    rules = [*map(_gamma, shapes), *[_hermite(order=3)] * len(below[0])]
    if _is_too_large(rules):
        return _sample(rng, draw)
    variables, log_weights = _product(rules)
    return WeightedPoints(assembled(variables), log_weights)


def _hermite(order: int) -> Rule:
    nodes, weights = np.polynomial.hermite_e.hermegauss(order)
    return nodes, np.log(weights)


def _gamma(shape: float) -> Rule:
    logs, log_weights = _trapezoid(lambda t: shape * t - np.exp(t), np.log(shape), shape)
    return np.exp(logs), log_weights


def _logit_beta(a: float, b: float) -> Rule:
    def log_density(t: Array) -> Array:
        return np.asarray(-a * np.logaddexp(0, -t) - b * np.logaddexp(0, t))

    return _trapezoid(log_density, np.log(a / b), min(a, b))


def _trapezoid(log_density: Callable[[Array], Array], mode: float, curvature: float) -> Rule:
    step = 1 / np.sqrt(10 + 3 * curvature)
    nodes = mode + step * np.arange(-2_000, 2_001)
    with np.errstate(over="ignore"):
        heights = log_density(nodes)
    held = heights > heights.max() - _NEGLIGIBLE
    return nodes[held], heights[held]


def _is_too_large(rules: Sequence[Rule]) -> bool:
    return len(rules) > 3 or prod(len(nodes) for nodes, _ in rules) > _MAX_GRID_POINTS


def _product(rules: Sequence[Rule]) -> Rule:
    nodes, log_weights = np.zeros((1, 0)), np.zeros(1)
    for more, weights in rules:
        nodes = np.column_stack([nodes.repeat(len(more), axis=0), np.tile(more, len(nodes))])
        log_weights = np.add.outer(log_weights, weights).ravel()
    return nodes, log_weights


def _sample(
    rng: np.random.Generator | None, draw: Callable[[np.random.Generator], Array]
) -> WeightedSample:
    if rng is None:
        raise ValueError("too many dimensions for a grid: pass `rng`, to sample instead")
    return WeightedSample(draw(rng), np.full(_DRAWS, -np.log(_DRAWS)))
