"""One output over all the cases: what was returned, beside what is right."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from checker.judging.diagnosis.sizes import Sizes
from checker.numeric.arrays import Array
from checker.numeric.comparison import Tolerance

Mask = NDArray[np.bool_]
Index = NDArray[np.intp]

# A relation that holds to six digits on this many different values is no coincidence.
MIN_EVIDENCE = 3
# Of an entry's size, the share that its tolerance may take if the entry is to be evidence.
_SHARP = 1e-2


@dataclass(frozen=True)
class Row:
    """One right value. A returned function has a row for each point at which it is called."""

    case: int
    inputs: dict[str, Any]
    value: Array


@dataclass
class Target:
    """The right values, laid end to end as entries. It serves every student."""

    rows: list[Row]
    tolerance: Tolerance
    sizes: Sizes
    # The numbers of a dict, or of a list of arrays, have no rows, ends or order to speak of.
    has_layout: bool = True
    # What the rules work out from the right values alone.
    memo: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.entries: Array = np.concatenate([row.value for row in self.rows], axis=None)
        self.slack: Array = np.concatenate(
            [self.tolerance.allowance(row.value) for row in self.rows], axis=None
        )
        self.lengths: Index = np.array([row.value.size for row in self.rows])
        self.starts: Index = np.cumsum(self.lengths) - self.lengths
        self.row_of: Index = np.repeat(np.arange(len(self.rows)), self.lengths)
        self.case_of: Index = np.array([row.case for row in self.rows])[self.row_of]

    def remembered(self, work: Callable[["Target"], Any]) -> Any:
        if work.__qualname__ not in self.memo:
            self.memo[work.__qualname__] = work(self)
        return self.memo[work.__qualname__]


class Series:
    """A student's values in the shapes of a target. NaN stands where the arithmetic failed."""

    def __init__(self, subject: str, target: Target, values: Sequence[Array]) -> None:
        self.subject = subject
        self.target = target
        self.values = values
        self.got: Array = np.concatenate(values, axis=None)
        self.right = target.entries
        self.wrong: Mask = ~(
            (np.abs(self.got - self.right) <= target.slack) | (self.got == self.right)
        )

    @cached_property
    def telling(self) -> Mask:
        """The wrong entries that are known well enough to show how they are wrong."""
        doubt = self.target.slack + 1e-12 * np.abs(self.got)
        return np.asarray(self.wrong & (doubt < _SHARP * np.abs(self.right)))

    @cached_property
    def evidence(self) -> int:
        """How many different right values are missed, counted as far as any rule needs."""
        return distinct(self.right[self.telling])

    @cached_property
    def wrong_rows(self) -> list[int]:
        is_wrong = np.logical_or.reduceat(self.wrong, self.target.starts)
        return [*map(int, np.flatnonzero(is_wrong))]

    def pairs(self, only_wrong: bool = False) -> Iterator[tuple[Array, Array]]:
        """Each row as (got, right). The wrong ones come first, and refute a rule soonest."""
        rows = self.target.rows
        for number in self.wrong_rows:
            yield self.values[number], rows[number].value
        if not only_wrong:
            for number in sorted(set(range(len(rows))).difference(self.wrong_rows)):
                yield self.values[number], rows[number].value

    def is_image(self, transform: Callable[[Any], Any]) -> bool:
        """Whether every entry is this function of the right one, within the tolerance."""
        return bool(self.is_near(*_image(transform, self.right, self.target.slack)).all())

    def is_near(self, predicted: Array, slack: Array) -> Mask:
        near = np.abs(self.got - predicted) <= slack + 1e-9 * np.abs(self.got)
        both_fail = ~np.isfinite(predicted) & np.isnan(self.got)
        return np.asarray((near & np.isfinite(self.got)) | (self.got == predicted) | both_fail)

    def matches(self, got: Array, right: Array) -> bool:
        """Whether a row, worked back by some rule, is the right one."""
        if got.shape != right.shape:
            return False
        near = np.abs(got - right) <= self.target.tolerance.allowance(right)
        return bool((near | (got == right)).all())

    def in_every_failing_case(self, entries: Mask) -> bool:
        case_of = self.target.case_of
        return bool(np.isin(case_of[self.wrong], case_of[entries & self.wrong]).all())


def distinct(values: Array) -> int:
    """The number of different values, to four digits. A few hundred of them tell enough."""
    mantissas, exponents = np.frexp(values[:: 1 + len(values) // 200])
    return len(set((np.round(mantissas, 4) + 4 * exponents).tolist()))


def as_numbers(value: Any, like: Any) -> Array | None:
    """The numbers in a value, if it is laid out as `like` is."""
    if isinstance(value, np.ndarray | float | int) and not isinstance(value, bool):
        return None if np.iscomplexobj(value) else np.asarray(value, dtype=float)
    if isinstance(value, dict) and isinstance(like, dict) and value.keys() == like.keys():
        value, like = [value[key] for key in like], [*like.values()]
    if not (isinstance(value, list | tuple) and isinstance(like, list | tuple)):
        return None
    if len(value) != len(like):
        return None
    items = [item for item in map(as_numbers, value, like) if item is not None]
    if len(items) < len(value):
        return None
    return np.concatenate([np.empty(0), *items], axis=None)


def has_layout(value: Any) -> bool:
    is_flat = isinstance(value, list | tuple) and all(isinstance(x, int | float) for x in value)
    return is_flat or isinstance(value, np.ndarray | int | float)


def _image(transform: Callable[[Any], Any], right: Array, slack: Array) -> tuple[Array, Array]:
    predicted = transform(right)
    moved = np.abs(transform(right + slack) - predicted)
    return predicted, 2 * np.where(np.isfinite(moved), moved, 0.0)
