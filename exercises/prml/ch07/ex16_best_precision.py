"""The stationary point is a maximum.

In the relevance vector machine, the log evidence depends on one weight's precision α > 0 through

    λ(α) = ½ (ln α − ln(α + s) + q² / (α + s)),

where the sparsity s > 0 and the quality q do not depend on α [7.97]. Find where λ is stationary
[7.101], and show from the second derivative that it is a maximum there. All derivatives are with
respect to α itself. The inputs may be in any units.
"""

from functools import partial
from typing import Annotated, Any

import numpy as np
import scipy

from checker.model import Draw, Scale, part, positives, reals, rounded
from exercises.prml.units import precisions

UNIT = Scale()
_DIGITS = 40


def _quality(draw: Draw, is_relevant: bool) -> float:
    """q² stays clear of s, where the best α jumps to infinity."""
    ratio = draw(positives(1.3, 8.0) if is_relevant else positives(0.1, 0.8))
    return float(rounded(draw.rng.choice([-1, 1]) * np.sqrt(ratio * draw["s"])))


Precision = Annotated[float, precisions(positives(), UNIT)]
Quality = Annotated[float, reals().drawn_by(lambda draw: _quality(draw, draw.number % 3 > 0))]
HighQuality = Annotated[float, reals().drawn_by(lambda draw: _quality(draw, True))]


@part
def d2_lambda(alpha: Precision, s: Precision, q: Quality) -> float:
    """Return λ″ at α = alpha, for the given s and q."""


@part
def best_alpha(s: Precision, q: Quality) -> float:
    """Return the α that maximises λ, or np.inf if λ never stops rising.

    s is positive, and q may be any real number, 0 and the borderline between the cases included.
    """


@part
def curvature_at_best(s: Precision, q: HighQuality) -> float:
    """Return λ″ at the α that maximises λ. s and q are such that this α is finite."""


d2_lambda.case("the worked example", alpha=1 / 3, s=1, q=2)
best_alpha.case("the worked example", s=1, q=2)
best_alpha.case("the borderline", s=4, q=-2)
best_alpha.case("a column that is only just worth keeping", s=3.96, q=2)
best_alpha.case("a column that is only just not worth keeping", s=4.04, q=2)
best_alpha.case("a column of no quality", s=2, q=0)
curvature_at_best.case("the worked example", s=1, q=2)


def _derivative(order: int, alpha: float, s: float, q: float) -> float:
    """By differences at high precision, since the terms of λ nearly cancel at large α."""
    import mpmath

    def term(x: Any) -> Any:
        return (mpmath.log(x) - mpmath.log(x + s) + mpmath.mpf(q) ** 2 / (x + s)) / 2

    with mpmath.workdps(_DIGITS):
        return float(mpmath.diff(term, alpha, order))


@d2_lambda.verifier
def by_differences(alpha: float, s: float, q: float) -> float:
    return _derivative(2, alpha, s, q)


@best_alpha.verifier
def by_search(s: float, q: float) -> float:
    slope = partial(_derivative, 1, s=s, q=q)
    grid = s * np.logspace(-4, 6, 11)
    falling = next((alpha for alpha in grid if slope(alpha) < 0), None)
    if falling is None:
        return np.inf
    return float(scipy.optimize.brentq(slope, grid[0], falling, xtol=1e-14 * s))


@curvature_at_best.verifier
def by_differences_at_the_maximum(s: float, q: float) -> float:
    return _derivative(2, by_search(s, q), s, q)
