"""Regression with noise on the inputs: its data, and its error minimised on a lattice."""

from collections.abc import Callable
from typing import Annotated, Any

import numpy as np

from checker.model import Array, Dim, Draw, formula, formulas, positives, reals, vectors

N = Dim("N", min=2, max=5)
# Inputs lie on a lattice, so that noise on the same lattice carries them onto each other.
_SPACING = 0.25
_REACH = 6


def _site(draw: Draw) -> float:
    return _SPACING * int(draw.rng.integers(-_REACH, _REACH + 1))


def _sites(draw: Draw) -> Any:
    return _SPACING * (draw.rng.choice(2 * _REACH + 1, draw(N), replace=False) - _REACH)


Density = Callable[[Any], Any]
Query = Annotated[float, reals().drawn_by(_site)]
Sites = Annotated[Array, vectors(N).drawn_by(_sites)]
Targets = Annotated[Array, vectors(N)]
SkewedDensity = Annotated[
    Density,
    formulas(
        "density; takes a number, or an array entry by entry",
        "lambda xi: 2 / {s} / (np.exp(xi / {s}) + np.exp(-xi / {s})) ** 2"
        " * 2 / (1 + np.exp(-{skew} * xi))",
        s=positives(1.0, 2.5),
        skew=positives(0.5, 1.5),
    ),
]

WORKED_INPUTS = [0, 1, 3]
WORKED_TARGETS = [1, -2, 0.5]
WORKED_DENSITY = formula(
    "lambda xi: np.interp(xi, np.arange(-3, 4), [0, 0.05, 0.1, 0.4, 0.3, 0.15, 0])"
)


def lattice_minimiser(
    at: float, X: Array, targets: Array, density: Density, argument: Callable[[Array, Array], Array]
) -> Any:
    """y(`at`) for the y that minimises ∑ₙ ∑_ξ (y(argument(x_n, ξ)) − t_n)² density(ξ).

    The value of y at each site is an unknown of its own. `targets` may have several columns.
    """
    noise = _SPACING * np.arange(-2 * _REACH, 2 * _REACH + 1)
    point, xi = np.repeat(np.arange(len(X)), len(noise)), np.tile(noise, len(X))
    reached = argument(X[point], xi)
    sites = np.unique(reached)
    weighting = np.diag(np.sqrt(density(xi)))
    y = np.linalg.lstsq(weighting @ (reached[:, None] == sites), weighting @ targets[point])[0]
    return y[sites.tolist().index(at)]
