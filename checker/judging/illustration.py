"""Chooses the pictures that would help with one failing case."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np

from checker.judging.attempts import Attempt, probe_points
from checker.model.answers import Output
from checker.model.cases import Case
from checker.model.part import Part
from checker.numeric.charts import curves
from checker.numeric.comparison import close_entries, wrong_entries
from checker.numeric.pictures import Picture

_MAX_PICTURES = 3


def pictures_of(
    part: Part, case: Case, attempt: Attempt, expected: dict[str, Any]
) -> tuple[Picture, ...]:
    """Made from this case alone, so that they reveal nothing of the others."""
    with np.errstate(all="ignore"):
        found = filter(None, _candidates(part, case, attempt, expected))
        return tuple(islice(found, _MAX_PICTURES))


def _candidates(
    part: Part, case: Case, attempt: Attempt, expected: dict[str, Any]
) -> Iterator[Picture | None]:
    yield from (fault.picture() for fault in attempt.faults.values() if fault.picture)
    for output in part.outputs:
        if all(output.name in found for found in (attempt.faults, attempt.values, expected)):
            got, right = attempt.values[output.name], expected[output.name]
            if isinstance(got, np.ndarray) and isinstance(right, np.ndarray):
                yield _of_arrays(part, case, output, got, right)


def _of_arrays(part: Part, case: Case, output: Output, got: Any, right: Any) -> Picture | None:
    if output.position not in case.probes:
        return wrong_entries(output.name, got, right, output.tolerance)
    points = probe_points(case, output)
    if not all(isinstance(x, int | float) for x in points):
        return None
    if not got.shape == right.shape == (len(points),):
        return None
    argument = "argument" if part.varied is None else [*part.signature][part.varied]
    wrong = ~close_entries(got, right, output.tolerance)
    title = f"{output.name} at the {len(points)} points where it was called"
    return curves(title, (argument, "value"), np.array(points), got, right, wrong)
