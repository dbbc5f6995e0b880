"""The distribution that a student's parameters stand for, over the expected one."""

from collections.abc import Callable
from itertools import combinations
from math import lgamma
from typing import Any

import numpy as np

from checker.numeric.arrays import Array
from checker.numeric.pictures.charts import VISIBLE, plot, series
from checker.numeric.pictures.kinds import Plot, Role, Series

Density = Callable[[Array], Array]
Moments = tuple[Array, Array]
Declared = Callable[[Any, Any], Plot | None]

_STANDARD_SCORES = np.linspace(-4, 4, 41)
_TURN = np.linspace(0, 2 * np.pi, 49)
_CIRCLE = np.array([np.cos(_TURN), np.sin(_TURN)])
_INSIDE_UNIT_INTERVAL = np.linspace(0.01, 0.99, 50)


def densities(title: str, variable: str, x: Array, yours: Density, target: Density) -> Plot | None:
    """Two densities on the line, at the points `x`."""
    x = np.unique(x)
    got, expected = yours(x), target(x)
    if not np.abs(got - expected).max() > VISIBLE * expected.max():
        return None
    drawn = [
        series("expected", "expected", "curve", x, expected),
        series("yours", "yours", "curve", x, got),
    ]
    return plot(title, (variable, "density"), drawn)


def gaussians(variable: str, mean: str, spread: str, *, is_precision: bool = False) -> Declared:
    """For `part.picture`: the outputs `mean` and `spread` are those of a Gaussian `variable`.

    `spread` is a covariance matrix, a vector of variances or one variance, or else its inverse.
    """

    def moments(result: Any) -> Moments | None:
        centre, given = np.ravel(getattr(result, mean)), np.squeeze(getattr(result, spread))
        size = len(centre)
        if given.shape not in ((), (size,), (size, size)) or size > 50:
            return None
        matrix = given if given.ndim == 2 else given * np.eye(size)
        if not (np.isfinite(centre).all() and _is_positive_definite(matrix)):
            return None
        return centre, np.linalg.inv(matrix) if is_precision else matrix

    def picture(answer: Any, expected: Any) -> Plot | None:
        yours, target = moments(answer), moments(expected)
        if yours is None or target is None or len(yours[0]) != len(target[0]):
            return None
        title = f"The Gaussian with your {mean} and {spread}"
        return (_bells if len(target[0]) == 1 else _ellipses)(title, variable, yours, target)

    return picture


def betas(variable: str, a: str, b: str) -> Declared:
    """For `part.picture`: the outputs `a` and `b` are those of a Beta distribution."""

    def picture(answer: Any, expected: Any) -> Plot | None:
        if not (pairs := _positive_pairs((answer, expected), a, b)):
            return None
        # A narrow peak would fall between evenly spaced points.
        peaks = [
            (p + np.sqrt(p * q / (p + q + 1)) * _STANDARD_SCORES) / (p + q)
            for p, q in pairs
            if min(p, q) > 1
        ]
        x = np.concatenate([_INSIDE_UNIT_INTERVAL, *peaks])
        title = f"The Beta density with your {a} and {b}"
        return densities(title, variable, x[(x > 0) & (x < 1)], *(_beta(*pair) for pair in pairs))

    return picture


def gammas(variable: str, shape: str, rate: str) -> Declared:
    """For `part.picture`: the outputs `shape` and `rate` are those of a Gamma distribution."""

    def picture(answer: Any, expected: Any) -> Plot | None:
        if not (pairs := _positive_pairs((answer, expected), shape, rate)):
            return None
        x = np.concatenate(
            [np.linspace(max(a - 4 * a**0.5, a / 20), a + 4 * a**0.5, 60) / b for a, b in pairs]
        )
        title = f"The Gamma density with your {shape} and {rate}"
        return densities(title, variable, x, *(_gamma(*pair) for pair in pairs))

    return picture


def ellipse(label: str, role: Role, mean: Array, cov: Array) -> Series:
    """The points two standard deviations from the mean."""
    variances, axes = np.linalg.eigh(cov)
    x, y = mean[:, None] + 2 * (axes * np.sqrt(variances.clip(0))) @ _CIRCLE
    return series(label, role, "curve", x, y)


def _is_positive_definite(matrix: Array) -> bool:
    if not np.abs(matrix - matrix.T).max() <= 1e-6 * np.abs(matrix).max() < np.inf:
        return False
    return bool(np.linalg.eigvalsh(matrix)[0] > 0)


def _beta(a: float, b: float) -> Density:
    log_mass = lgamma(a) + lgamma(b) - lgamma(a + b)
    return lambda x: np.exp((a - 1) * np.log(x) + (b - 1) * np.log1p(-x) - log_mass)


def _gamma(a: float, b: float) -> Density:
    return lambda x: b * np.exp((a - 1) * np.log(b * x) - b * x - lgamma(a))


def _positive_pairs(results: tuple[Any, Any], first: str, second: str) -> list[tuple[float, float]]:
    """Nothing if a parameter is out of range, or so large that rounding would shape the curve."""
    pairs = [(getattr(result, first), getattr(result, second)) for result in results]
    return pairs if all(0 < value < 1e10 for pair in pairs for value in pair) else []


def _bells(title: str, variable: str, yours: Moments, target: Moments) -> Plot | None:
    def bell(mean: Array, cov: Array) -> Density:
        return lambda x: np.exp(-((x - mean) ** 2) / (2 * cov[0])) / np.sqrt(2 * np.pi * cov[0])

    x = np.ravel([mean + np.sqrt(cov[0]) * _STANDARD_SCORES for mean, cov in (yours, target)])
    return densities(title, variable, x, bell(*yours), bell(*target))


def _ellipses(title: str, variable: str, yours: Moments, target: Moments) -> Plot | None:
    """The marginal of the two coordinates in which the Gaussians differ most."""
    spread = np.sqrt(np.diag(target[1]))
    shifts = np.abs(yours[0] - target[0]) / spread
    gaps = np.abs(yours[1] - target[1]) / np.outer(spread, spread) + np.diag(shifts)
    i, j = max(
        combinations(range(len(spread)), 2),
        key=lambda pair: gaps[pair] + gaps[pair[0], pair[0]] + gaps[pair[1], pair[1]],
    )
    block = np.ix_([i, j], [i, j])
    if not gaps[block].max() > 2 * VISIBLE:
        return None
    drawn = []
    sides: dict[Role, Moments] = {"expected": target, "yours": yours}
    for role, (mean, cov) in sides.items():
        drawn.append(ellipse(role, role, mean[[i, j]], cov[block]))
        drawn.append(series(f"{role}: mean", role, "points", mean[i], mean[j]))
    axes = (f"{variable}[{i}]", f"{variable}[{j}]")
    return plot(f"{title}, at two standard deviations", axes, drawn)
