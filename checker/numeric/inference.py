"""The properties that EM and variational inference keep asking for. Each raises `Mismatch`."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
import scipy
from numpy.typing import ArrayLike

from checker.numeric.arrays import Array, LogDensity
from checker.numeric.comparison import DEFAULT_TOLERANCE, Mismatch, expect_close, is_close
from checker.numeric.domains import Domain
from checker.numeric.integration import integrate
from checker.numeric.optimisation import maximiser
from checker.numeric.pictures import trace
from checker.numeric.weighted import WeightedPoints


def expect_maximiser(
    what: str, update: Sequence[Any], objective: Callable[..., Any], *domains: Domain
) -> None:
    """`update`, one value for each domain, is where the optimiser finds the objective's peak."""
    for ours, best in zip(update, maximiser(objective, *domains), strict=True):
        if not is_close(ours, best):
            raise Mismatch(f"{what} does not maximise the objective", ours, best)


def expect_rising_bound(what: str, bounds: Sequence[float], log_evidence: float = np.inf) -> None:
    """No bound is below the one before it, or above the evidence, by more than rounding."""
    sketch = partial(trace, what, bounds, ceiling=log_evidence)
    for step, (before, after) in enumerate(pairwise([*bounds, log_evidence]), start=1):
        if not after >= before - DEFAULT_TOLERANCE.of_largest * max(abs(before), 1):
            if step == len(bounds):
                raise Mismatch(f"{what} exceeds the log evidence", before, after, sketch)
            raise Mismatch(f"{what} falls at step {step}", [before, after], None, sketch)


def expect_constant(what: str, values: ArrayLike) -> None:
    """Log densities that may differ by a constant differ by the same one at every point."""
    gaps = np.asarray(values, dtype=float)
    # A difference of logarithms is a relative error already.
    if gaps.size < 2 or not np.ptp(gaps) <= DEFAULT_TOLERANCE.relative:
        raise Mismatch(f"{what} is not constant", gaps)


def expect_mean_field(
    what: str,
    log_factor: Callable[[Any], Any],
    log_joint: Callable[[Any, Array], Array],
    others: WeightedPoints,
    at: Sequence[Any],
) -> None:
    """ln q(z) = E[ln p(z, others)] + const at each z in `at`, with `others` as on a grid."""

    def gap(z: Any) -> float:
        return float(log_factor(z) - others.expect(lambda points: log_joint(z, points)))

    expect_constant(f"{what} less the expected log joint", [*map(gap, at)])


def expect_unit_mass(
    what: str, log_density: LogDensity, near: ArrayLike, within: float, rng: np.random.Generator
) -> None:
    mass = integrate(log_density, near, within, rng).mass
    if not is_close(1.0, mass):
        raise Mismatch(f"{what} does not have mass 1", mass, 1.0)


def expect_same_up_to_relabelling(
    what: str, got: Sequence[Array], expected: Sequence[Array]
) -> None:
    """Arrays whose first axis is the component are equal after one permutation of them all."""
    if [*map(len, got)] != [*map(len, expected)]:
        raise Mismatch(f"{what} has the wrong number of components", got, expected)
    ours, theirs = ([*zip(*arrays, strict=True)] for arrays in (got, expected))
    alike = [[all(map(is_close, mine, other)) for mine in ours] for other in theirs]
    order = scipy.optimize.linear_sum_assignment(alike, maximize=True)[1]
    for array, right in zip(got, expected, strict=True):
        expect_close(f"{what}, in the best order,", np.asarray(array)[order], right)
