"""When two numbers count as the same. Every tolerance of the judge is in this file."""

import math
from dataclasses import dataclass
from functools import partial
from statistics import NormalDist
from typing import Any

import numpy as np

from checker.numeric.arrays import Array
from checker.numeric.pictures import Picture, Sketch, heat_map
from checker.numeric.pictures.differences import entries

# The chance that Monte Carlo error alone fails a part, over all its comparisons.
FALSE_ALARM_RATE = 1e-6
MAX_COMPARISONS = 10_000
STANDARD_ERRORS = -NormalDist().inv_cdf(FALSE_ALARM_RATE / (2 * MAX_COMPARISONS))
# An estimate that would accept errors past this share of its own size verifies nothing.
MAX_ESTIMATE_WIDTH = 0.25
# An answer that is exactly zero has no scale of its own, but rounding may miss it.
ROUNDED_ZERO = 1e-12


@dataclass(frozen=True)
class Tolerance:
    """An entry may be off by `relative`·|entry| + `of_largest`·max|entries| + `absolute`.

    The second term allows for cancellation within an array. Set it to 0 for an array of
    densities, whose small entries matter as much as its large ones.
    """

    relative: float = 1e-6
    of_largest: float = 1e-9
    absolute: float = 0.0

    def allowance(self, expected: Array) -> Array:
        size = np.where(np.isfinite(expected), np.abs(expected), 0.0)
        largest = size.max(initial=0.0)
        floor = self.of_largest * largest if largest else ROUNDED_ZERO
        return self.relative * size + (floor + self.absolute)


DEFAULT_TOLERANCE = Tolerance()


@dataclass(frozen=True)
class Estimate:
    """A Monte Carlo result. Its tolerance comes from its standard error."""

    value: Any
    standard_error: Any

    def __truediv__(self, divisor: float) -> "Estimate":
        return Estimate(self.value / divisor, self.standard_error / abs(divisor))


class Mismatch(Exception):
    """An answer is not right. `problem` is a sentence for the student.

    The `sketches` are called for their pictures only if this is the fault that is shown.
    """

    def __init__(
        self, problem: str, got: Any = None, expected: Any = None, *sketches: Sketch
    ) -> None:
        super().__init__(problem)
        self.problem = problem
        self.got = got
        self.expected = expected
        self.sketches = sketches


def same_shape(first: Array, second: Array) -> bool:
    """Equal but for axes of length 1, so that a column passes for a vector. Never broadcasts."""
    return first.shape == second.shape or first.squeeze().shape == second.squeeze().shape


def is_close(got: Any, expected: Any, tolerance: Tolerance = DEFAULT_TOLERANCE) -> bool:
    """Whether `got` has the shape and the entries of `expected`. NaN is close to nothing."""
    if type(got) is float and type(expected) is float and expected and math.isfinite(expected):
        allowed = (tolerance.relative + tolerance.of_largest) * abs(expected) + tolerance.absolute
        return abs(got - expected) <= allowed
    noise = 0.0
    if isinstance(expected, Estimate):
        expected, noise = expected.value, _noise(expected)
    got, expected = np.asarray(got, dtype=float), np.asarray(expected, dtype=float)
    if not same_shape(got, expected):
        return False
    return bool(close_entries(got.reshape(expected.shape), expected, tolerance, noise).all())


def close_entries(got: Array, expected: Array, tolerance: Tolerance, noise: Any = 0.0) -> Array:
    """True at each entry where two arrays of one shape agree."""
    if (equal := np.asarray(got == expected)).all():
        return equal
    with np.errstate(invalid="ignore", over="ignore"):
        near = np.abs(got - expected) <= tolerance.allowance(expected) + noise
    return np.asarray(equal | near)


def wrong_entries(
    what: str, got: Any, expected: Any, tolerance: Tolerance = DEFAULT_TOLERANCE
) -> Picture | None:
    """A picture of two arrays, in which the entries that `is_close` objects to are marked."""
    if isinstance(expected, Estimate):
        return None
    got, expected = np.asarray(got, dtype=float), np.asarray(expected, dtype=float)
    if not same_shape(got, expected):
        are_matrices = got.squeeze().ndim == expected.squeeze().ndim == 2
        grids = {"yours": got, "expected": expected}
        return heat_map(f"{what}: the shapes differ", grids) if are_matrices else None
    got = got.reshape(expected.shape)
    return entries(what, got, expected, ~close_entries(got, expected, tolerance))


def expect(condition: Any, problem: str, *sketches: Sketch) -> None:
    """In a verifier: reject the answer with the sentence `problem` unless `condition` holds."""
    if not condition:
        raise Mismatch(problem, None, None, *sketches)


def expect_close(
    what: str, got: Any, expected: Any, tolerance: Tolerance = DEFAULT_TOLERANCE
) -> None:
    """In a verifier: reject the answer unless `got`, computed from it, is close to `expected`."""
    if not is_close(got, expected, tolerance):
        sketch = partial(wrong_entries, what, got, expected, tolerance)
        raise Mismatch(f"{what} is wrong", got, expected, sketch)


def expect_at_least(what: str, got: float, floor: float) -> None:
    """In a verifier: reject the answer unless what it reaches, such as an accuracy, is enough."""
    if not got >= floor:
        raise Mismatch(f"{what} is below {floor:.6g}", float(got))


def _noise(estimate: Estimate) -> Any:
    noise = STANDARD_ERRORS * np.asarray(estimate.standard_error)
    if not noise.max() <= MAX_ESTIMATE_WIDTH * np.abs(estimate.value).max():
        raise ValueError("the Monte Carlo estimate is too noisy to verify anything")
    return noise
