"""Plots and heat maps from arrays, which may hold anything that a student can return."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from checker.numeric.arrays import Array
from checker.numeric.pictures.kinds import Grid, HeatMap, Plot, Point, Role, Series, Style

MAX_POINTS = 200
_MAX_ROWS, _MAX_COLUMNS = 32, 24
# Past this, the width of an axis could overflow.
_HUGE = 1e150
# A gap below this share of an axis is about as wide as a line.
VISIBLE = 0.02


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
) -> Plot | None:
    """`ringed` holds the x and the y of the points at fault."""
    if not all(0 < len(one.points) <= MAX_POINTS for one in drawn):
        return None
    rings = _points(*ringed)
    if not rings and _looks_right(drawn):
        return None
    return Plot(title, *axes, tuple(drawn), rings, ring_label, x_counts)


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
    return HeatMap(title, drawn, tuple((i, j) for i, j in np.argwhere(marked).tolist()), mark_label)


def _looks_right(drawn: Sequence[Series]) -> bool:
    """Whether yours would lie on the expected, and so tell the student that nothing is wrong."""
    yours, expected, everything = (
        np.array([point for one in drawn if one.role in roles for point in one.points])
        for roles in (["yours"], ["expected"], ["yours", "expected", "given"])
    )
    if not yours.size or yours.shape != expected.shape:
        return False
    return bool((np.abs(yours - expected) <= VISIBLE / 2 * np.ptp(everything, axis=0)).all())


def _points(x: ArrayLike, y: ArrayLike) -> tuple[Point, ...]:
    pairs = np.column_stack([np.ravel(x), np.ravel(y)]).astype(float)
    return tuple(map(tuple, pairs[(np.abs(pairs) < _HUGE).all(axis=1)].tolist()))


def _entry(value: float) -> float | str:
    return float(f"{value:.6g}") if abs(value) < _HUGE else f"{value:.0g}"
