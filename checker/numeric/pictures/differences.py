"""A wrong array beside the expected one. `wrong` is true at the entries that are at fault."""

import re

import numpy as np

from checker.numeric.arrays import Array
from checker.numeric.pictures.charts import MAX_POINTS, VISIBLE, heat_map, plot, series
from checker.numeric.pictures.kinds import HeatMap, Picture, Plot, Style

# Fewer numbers than this are read faster as text.
_MIN_POINTS = 4
_MAX_BARS = 24
_GAP = "yours − expected"


def curves(
    title: str, argument: str, x: Array, got: Array, expected: Array, wrong: Array
) -> Plot | None:
    """Two functions of one number, known only at `x`."""
    if not _MIN_POINTS <= len(x) <= MAX_POINTS:
        return None
    order = np.argsort(x)
    return _overlaid(title, argument, "joined", x[order], got[order], expected[order], wrong[order])


def entries(name: str, got: Array, expected: Array, wrong: Array) -> Picture | None:
    """Two arrays of one shape. Of a stack of matrices, the first that is wrong."""
    if not wrong.any():
        return None
    if expected.ndim > 2 and expected.squeeze().ndim > 1:
        at = int(np.argmax(wrong.reshape(len(wrong), -1).any(axis=1)))
        return entries(f"{name}[{at}]", got[at], expected[at], wrong[at])
    # Names are case-sensitive, so only an article is capitalised.
    title = f"{re.sub('^the ', 'The ', name.rstrip(','))}: {_count_wrong(wrong)}"
    if expected.squeeze().ndim == 2:
        return _matrices(title, got, expected, wrong)
    return _vectors(title, got.ravel(), expected.ravel(), wrong.ravel())


def _matrices(title: str, got: Array, expected: Array, wrong: Array) -> HeatMap | None:
    gap = _gap(got, expected)
    if (np.abs(gap) < VISIBLE * np.abs(expected))[wrong].all():
        return heat_map(f"{title}, by little", {_GAP: gap}, wrong)
    return heat_map(title, {"yours": got, "expected": expected}, wrong)


def _vectors(title: str, got: Array, expected: Array, wrong: Array) -> Plot | None:
    is_distribution = 0 <= expected.min() <= expected.max() < 1 and np.isclose(expected.sum(), 1)
    if len(expected) > MAX_POINTS or (len(expected) < _MIN_POINTS and not is_distribution):
        return None
    style: Style = "bars" if is_distribution and len(expected) <= _MAX_BARS else "points"
    return _overlaid(title, "index", style, np.arange(len(expected)), got, expected, wrong)


def _overlaid(
    title: str, x_label: str, style: Style, x: Array, got: Array, expected: Array, wrong: Array
) -> Plot | None:
    """Where the two would look alike, their difference."""
    gap = _gap(got, expected)
    height = expected.max() if style == "bars" else np.ptp(expected)
    if np.isfinite(height) and np.abs(gap).max() < VISIBLE * height:
        title, y_label, y = f"{title}, by little", "difference", gap
        drawn = [series(_GAP, "yours", style, x, gap)]
    else:
        y_label, y = "value", got
        drawn = [
            series("expected", "expected", style, x, expected),
            series("yours", "yours", style, x, got),
        ]
    rings = np.zeros_like(wrong) if wrong.all() or style == "bars" else wrong
    counts = x.dtype.kind == "i"
    return plot(title, (x_label, y_label), drawn, ringed=(x[rings], y[rings]), x_counts=counts)


def _gap(got: Array, expected: Array) -> Array:
    return np.where(got == expected, 0.0, got - expected)


def _count_wrong(wrong: Array) -> str:
    count = int(wrong.sum())
    if count == wrong.size:
        return "every entry is wrong"
    return f"{count} of {wrong.size} entries {'is' if count == 1 else 'are'} wrong"
