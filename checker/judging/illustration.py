"""Chooses the pictures that would help with one failing case."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from checker.judging.attempts import Attempt, agrees, probe_points
from checker.model.answers import Output, Samples, is_named_tuple
from checker.model.cases import Case
from checker.model.part import Part, call_by_name
from checker.numeric.comparison import Tolerance, close_entries, same_shape, wrong_entries
from checker.numeric.pictures import Picture, Sketch
from checker.numeric.pictures.differences import curves
from checker.numeric.pictures.spectra import indefinite

_MAX_PICTURES = 3


def pictures_of(
    part: Part, case: Case, attempt: Attempt, expected: dict[str, Any]
) -> tuple[Picture, ...]:
    """Made from this case alone, so that they reveal nothing of the others."""
    pictures: list[Picture] = []
    for sketch in sketches_of(part, case, attempt, expected):
        # An author's picture indexes the answer freely, and no verdict may be lost to that.
        with suppress(Exception), np.errstate(all="ignore"):
            if isinstance(picture := sketch(), Picture):
                pictures.append(picture)
        if len(pictures) == _MAX_PICTURES:
            break
    return tuple(pictures)


def sketches_of(
    part: Part, case: Case, attempt: Attempt, expected: dict[str, Any]
) -> Iterator[Sketch]:
    """What the exercise declares, then what its verifiers offer, then what the values suggest."""
    yield from declared_sketches(part, case, attempt, expected)
    for fault in attempt.faults.values():
        yield from fault.sketches
        for deviation in attempt.deviations:
            is_at_fault = fault.got is deviation.got and fault.problem.startswith(deviation.what)
            if is_at_fault and deviation.sketch:
                yield deviation.sketch
    for output in part.outputs:
        if all(output.name in found for found in (attempt.faults, attempt.values, expected)):
            got, right = attempt.values[output.name], expected[output.name]
            name = "The result" if len(part.outputs) == 1 else output.name
            if output.position in case.probes:
                yield partial(_of_function, name, part, case, output, got, right)
            else:
                yield from _of_values(name, got, right, output.tolerance)


def declared_sketches(
    part: Part, case: Case, attempt: Attempt, expected: dict[str, Any]
) -> Iterator[Sketch]:
    if not part.pictures or len(attempt.values) < len(part.outputs):
        return
    values = {name: _shaped_like(got, expected.get(name)) for name, got in attempt.values.items()}
    results = {"answer": _whole(part, case, values)}
    results["expected"] = _whole(part, case, expected) if expected else None
    for function in part.pictures:
        yield partial(call_by_name, function, case.copied_inputs() | results)


def _shaped_like(got: Any, right: Any) -> Any:
    are_arrays = isinstance(got, np.ndarray) and isinstance(right, np.ndarray)
    return got.reshape(right.shape) if are_arrays and same_shape(got, right) else got


def _whole(part: Part, case: Case, values: dict[str, Any]) -> Any:
    pieces = [
        Samples(probe_points(case, output), values[output.name])
        if output.position in case.probes
        else values[output.name]
        for output in part.outputs
    ]
    returns = part.annotations["return"]
    return returns(*pieces) if is_named_tuple(returns) else pieces[0]


def _of_values(name: str, got: Any, right: Any, tolerance: Tolerance) -> Iterator[Sketch]:
    if isinstance(got, np.ndarray) and isinstance(right, np.ndarray):
        yield partial(wrong_entries, name, got, right, tolerance)
        yield partial(indefinite, name, got, right)
    elif isinstance(got, dict) and isinstance(right, dict):
        wrong = (key for key in right if key in got and not agrees(got[key], right[key], tolerance))
        if (key := next(wrong, None)) is not None:
            yield from _of_values(f"{name}[{key!r}]", got[key], right[key], tolerance)


def _of_function(
    name: str, part: Part, case: Case, output: Output, got: Any, right: Any
) -> Picture | None:
    points = probe_points(case, output)
    is_unary = len(case.probes[output.position][0]) == 1
    are_numbers = all(np.size(x) == 1 and np.asarray(x).dtype.kind in "if" for x in points)
    if not isinstance(got, np.ndarray) or not isinstance(right, np.ndarray):
        return None
    if not (is_unary and are_numbers and got.shape == right.shape == (len(points),)):
        return wrong_entries(f"{name}, at each point in turn", got, right, output.tolerance)
    argument = "argument" if part.varied is None else [*part.signature][part.varied]
    wrong = ~close_entries(got, right, output.tolerance)
    title = f"{name} is wrong at {wrong.sum()} of {len(points)} points"
    return curves(title, argument, np.ravel(points), got, right, wrong)
