"""Only some entries of an array are wrong, and they are the same ones in every case."""

from collections.abc import Iterator

import numpy as np

from checker.judging.diagnosis.codes import Code, Finding
from checker.judging.diagnosis.series import MIN_EVIDENCE, Index, Mask, Series, Target, distinct
from checker.judging.diagnosis.transforms import is_square

# A place in which many entries are right is not where the mistake lies.
_MOSTLY = 0.6


def some_entries(series: Series) -> Finding | None:
    if series.wrong.all() or len(series.wrong_rows) < MIN_EVIDENCE:
        return None
    in_wrong_rows = np.logical_or.reduceat(series.wrong, series.target.starts)[series.target.row_of]
    for where, mask in series.target.remembered(_places):
        if (series.wrong & ~mask).any() or series.wrong[in_wrong_rows & mask].mean() < _MOSTLY:
            continue
        # The rest must be right where that is an achievement, and not merely zero.
        if distinct(series.right[in_wrong_rows & ~mask]) >= MIN_EVIDENCE:
            return Finding(Code.SOME_ENTRIES, f"{series.subject} {where}.")
    return None


def _places(target: Target) -> list[tuple[str, Mask]]:
    """Smallest first, so that the narrowest true description is given."""
    return sorted(_named_masks(target), key=lambda place: np.count_nonzero(place[1]))


def _named_masks(target: Target) -> Iterator[tuple[str, Mask]]:
    shapes = [row.value.shape for row in target.rows]
    axes = len(shapes[0])
    if not (axes and target.has_layout) or any(len(shape) != axes for shape in shapes):
        return
    lengths: Index = np.array(shapes, dtype=np.intp)[target.row_of].T
    index, rest = (
        np.empty_like(lengths),
        np.arange(len(target.entries)) - target.starts[target.row_of],
    )
    for axis in reversed(range(axes)):
        rest, index[axis] = np.divmod(rest, lengths[axis])
    nouns = {1: ["entry"], 2: ["row", "column"]}.get(axes)
    for axis, noun in enumerate(nouns or [f"slice along axis {axis}" for axis in range(axes)]):
        for end, mask in (("first", index[axis] == 0), ("last", index[axis] == lengths[axis] - 1)):
            yield f"is wrong only in its {end} {noun}. Check how that end is handled", mask
            yield (
                f"is right in its {end} {noun}, and mostly wrong elsewhere",
                ~mask,
            )
        if axes == 1 and (lengths == lengths[0, 0]).all():
            for position in range(1, min(lengths[0, 0] - 1, 10)):
                yield f"is wrong only at index {position}", index[0] == position
    if all(map(is_square, shapes)):
        row, column = index[-2:]
        yield (
            "is wrong only on its diagonal. Check what is added to the diagonal alone",
            row == column,
        )
        yield "is right on its diagonal, and wrong off it. Check the cross terms", row != column
        yield "is wrong only above its diagonal. Check that both halves are filled", row < column
        yield "is wrong only below its diagonal. Check that both halves are filled", row > column
