"""Pictures of numbers. Each function returns None where its picture would not help."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from checker.numeric.arrays import Array
from checker.numeric.pictures import Grid, HeatMap, Picture, Plot, Point, Role, Series, Style

_MAX_POINTS = 200
_MAX_BARS = 24
_MAX_ROWS, _MAX_COLUMNS = 32, 24
# Fewer numbers than this are read faster as text.
_MIN_POINTS = 4
# Past this, the width of an axis could overflow.
_HUGE = 1e150


def series(label: str, role: Role, style: Style, x: ArrayLike, y: ArrayLike) -> Series:
    """Without the points that cannot be drawn, which the label then owns up to."""
    points = _points(x, y)
    if lost := np.size(x) - len(points):
        label += f" ({lost} off the scale)"
        # A line would pass over the gap as if it were not there.
        style = "points" if style in ("curve", "joined") else style
    return Series(label, role, style, points)


def plot(
    title: str,
    axes: tuple[str, str],
    drawn: Sequence[Series],
    *,
    ringed: tuple[ArrayLike, ArrayLike] = ((), ()),
    ring_label: str = "wrong",
    x_counts: bool = False,
    same_scales: bool = False,
) -> Plot | None:
    if not all(0 < len(one.points) <= _MAX_POINTS for one in drawn):
        return None
    return Plot(title, *axes, tuple(drawn), _points(*ringed), ring_label, x_counts, same_scales)


def curves(
    title: str, axes: tuple[str, str], x: Array, got: Array, expected: Array, wrong: Array
) -> Plot | None:
    """Two functions of one number, known only at `x`."""
    if not _MIN_POINTS <= len(x) <= _MAX_POINTS:
        return None
    order = np.argsort(x)
    drawn = [
        series("expected", "expected", "joined", x[order], expected[order]),
        series("yours", "yours", "joined", x[order], got[order]),
    ]
    return plot(title, axes, drawn, ringed=_worth_ringing(x, got, wrong))


def entries(name: str, got: Array, expected: Array, wrong: Array) -> Picture | None:
    """Two arrays of one shape. Of a stack of matrices, the first that is wrong."""
    if not wrong.any():
        return None
    if expected.ndim > 2 and expected.squeeze().ndim > 1:
        at = int(np.argmax(wrong.reshape(len(wrong), -1).any(axis=1)))
        if expected[at].squeeze().ndim > 1:
            return entries(f"{name}[{at}]", got[at], expected[at], wrong[at])
    got, expected, wrong = got.squeeze(), expected.squeeze(), wrong.squeeze()
    if expected.ndim == 2:
        title = f"{name}: {_count_wrong(wrong)}"
        return heat_map(title, {"yours": got, "expected": expected}, wrong)
    return _vectors(name, got, expected, wrong) if expected.ndim == 1 else None


def heat_map(
    title: str, grids: dict[str, Array], marked: ArrayLike = (), mark_label: str = "wrong entry"
) -> HeatMap | None:
    """`marked` is true at the entries of the first grid that are at fault."""
    for grid in grids.values():
        if grid.ndim != 2 or not grid.size or len(grid) > _MAX_ROWS or len(grid.T) > _MAX_COLUMNS:
            return None
    drawn = tuple(
        Grid(label, tuple(tuple(map(_entry, row)) for row in grid.tolist()))
        for label, grid in grids.items()
    )
    return HeatMap(title, drawn, tuple(map(tuple, np.argwhere(marked).tolist())), mark_label)


def _vectors(name: str, got: Array, expected: Array, wrong: Array) -> Plot | None:
    is_distribution = expected.min() >= 0 and abs(expected.sum() - 1) < 1e-9
    if len(expected) > _MAX_POINTS or (len(expected) < _MIN_POINTS and not is_distribution):
        return None
    index = np.arange(len(expected))
    style: Style = "bars" if is_distribution and len(expected) <= _MAX_BARS else "points"
    drawn = [
        series("expected", "expected", style, index, expected),
        series("yours", "yours", style, index, got),
    ]
    ringed = _worth_ringing(index, got, wrong) if style == "points" else ((), ())
    axes = ("index", "probability" if style == "bars" else "value")
    return plot(f"{name}: {_count_wrong(wrong)}", axes, drawn, ringed=ringed, x_counts=True)


def _worth_ringing(x: Array, y: Array, wrong: Array) -> tuple[ArrayLike, ArrayLike]:
    return ((), ()) if wrong.all() else (x[wrong], y[wrong])


def _count_wrong(wrong: Array) -> str:
    count = int(wrong.sum())
    if count == wrong.size:
        return "every entry is wrong"
    return f"{count} of {wrong.size} entries {'is' if count == 1 else 'are'} wrong"


def _points(x: ArrayLike, y: ArrayLike) -> tuple[Point, ...]:
    pairs = np.column_stack([np.ravel(x), np.ravel(y)]).astype(float)
    return tuple(map(tuple, pairs[(np.abs(pairs) < _HUGE).all(axis=1)].tolist()))


def _entry(value: float) -> float | str:
    return float(f"{value:.6g}") if abs(value) < _HUGE else f"{value:.0g}"
