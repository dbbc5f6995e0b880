"""What a stray factor or term could be made of: the sizes and inputs of each case."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from checker.judging.diagnosis.series import Index, Target
from checker.judging.diagnosis.transforms import is_square
from checker.numeric.arrays import Array

_TAU = 2 * np.pi
# Simplest first, since the first that fits is the one named.
_OF_SIZES: dict[str, Callable[[Array], Array]] = {
    "{}": lambda n: n,
    "1/{}": lambda n: 1 / n,
    "{0}/({0}−1)": lambda n: n / (n - 1),
    "({0}−1)/{0}": lambda n: (n - 1) / n,
    "{0}/({0}+1)": lambda n: n / (n + 1),
    "({0}+1)/{0}": lambda n: (n + 1) / n,
    "({}−1)": lambda n: n - 1,
    "({}+1)": lambda n: n + 1,
    "1/({}−1)": lambda n: 1 / (n - 1),
    "{}²": np.square,
    "1/{}²": lambda n: n**-2,
    "√{}": np.sqrt,
    "1/√{}": lambda n: n**-0.5,
    "ln {}": np.log,
    "(2π)^({}/2)": lambda n: _TAU ** (n / 2),
    "(2π)^(−{}/2)": lambda n: _TAU ** (-n / 2),
    "(2π)^(({}−1)/2)": lambda n: _TAU ** ((n - 1) / 2),
    "(2π)^{}": lambda n: _TAU**n,
    "(2π)^(−{})": lambda n: _TAU**-n,
    "2^({}/2)": lambda n: 2 ** (n / 2),
    "2^(−{}/2)": lambda n: 2 ** (-n / 2),
    "2^{}": lambda n: 2**n,
    "2^(−{})": lambda n: 2**-n,
}
# A student is told only the input, so these need no names.
_OF_INPUTS: list[Callable[[Array], Array]] = [
    lambda x: x,
    lambda x: 1 / x,
    np.square,
    lambda x: x**-2,
    np.sqrt,
    lambda x: x**-0.5,
    np.log,
    lambda x: 1 - x,
    lambda x: 1 / (1 - x),
    lambda x: np.log1p(-x),
    lambda x: x - 1,
    lambda x: x - 1 / x,
    lambda x: x - x**2,
]
_SUMMARIES: dict[str, Callable[[Array], Any]] = {
    "sum": np.sum,
    "sum of squares": lambda x: np.vdot(x, x),
    "sum of logs": lambda x: np.log(x).sum(),
}
_SUMMARIES_OF_SQUARE: dict[str, Callable[[Array], Any]] = {"det": np.linalg.det, "trace": np.trace}
# Past this many entries, an input is not followed entry by entry.
_MAX_ENTRIES = 20_000


class Quantity(NamedTuple):
    """A size or an input, as one number for each entry of the target."""

    name: str
    is_size: bool
    values: Array


@dataclass(frozen=True)
class Form:
    """A simple function of one quantity."""

    quantity: Quantity
    function: Callable[[Array], Array]
    formula: str = ""

    def values(self) -> Array:
        return self.function(self.quantity.values)


class Forms:
    """All the forms of a target's quantities."""

    def __init__(self, target: Target) -> None:
        found = [q for q in _quantities(target) if _varies(q.values)]
        self._sizes = [quantity for quantity in found if quantity.is_size]
        self._inputs = [quantity for quantity in found if not quantity.is_size]

    def __getitem__(self, number: int) -> Form:
        if number < (of_sizes := len(_OF_SIZES) * len(self._sizes)):
            which, at = divmod(number, len(self._sizes))
            formula, function = [*_OF_SIZES.items()][which]
            return Form(self._sizes[at], function, formula.format(self._sizes[at].name))
        which, at = divmod(number - of_sizes, len(self._inputs))
        return Form(self._inputs[at], _OF_INPUTS[which])

    def at(self, entries: Index) -> Array:
        """A row for each form, with its values at these entries."""
        sizes, inputs = (
            np.array([quantity.values[entries] for quantity in group]).reshape(-1, len(entries))
            for group in (self._sizes, self._inputs)
        )
        of_sizes = [function(sizes) for function in _OF_SIZES.values()]
        return np.concatenate(of_sizes + [function(inputs) for function in _OF_INPUTS])


def _varies(values: Array) -> bool:
    return bool(np.ptp(values) > 1e-9 * np.abs(values).max())


def _quantities(target: Target) -> Iterator[Quantity]:
    for name, lengths in target.sizes.items():
        yield Quantity(name, True, np.array(lengths, dtype=float)[target.case_of])
    for name in target.rows[0].inputs:
        values = [row.inputs[name] for row in target.rows]
        if all(isinstance(value, int | float) for value in values):
            yield Quantity(name, False, np.array(values, dtype=float)[target.row_of])
        elif all(isinstance(v, np.ndarray) and v.dtype.kind in "fi" and v.size for v in values):
            arrays = [value.astype(float, copy=False) for value in values]
            for entries in _entry_by_entry(target, arrays):
                yield Quantity(name, False, entries)
            summaries = _SUMMARIES
            if all(array.ndim == 2 and is_square(array.shape) for array in arrays):
                summaries = _SUMMARIES_OF_SQUARE
            for summary in summaries.values():
                yield Quantity(name, False, np.array([*map(summary, arrays)])[target.row_of])


def _entry_by_entry(target: Target, arrays: list[Array]) -> Iterator[Array]:
    """The input spread over the result, along its last axes and along its first."""
    shapes = [row.value.shape for row in target.rows]
    pairs = [*zip(arrays, shapes, strict=True)]
    if len(target.entries) > _MAX_ENTRIES or any(x.ndim > len(shape) for x, shape in pairs):
        return
    if all(x.shape == shape[len(shape) - x.ndim :] for x, shape in pairs):
        yield np.concatenate([x + np.zeros(shape) for x, shape in pairs], axis=None)
    if all(x.ndim < len(shape) and x.shape == shape[: x.ndim] for x, shape in pairs):
        yield np.concatenate([(x.T + np.zeros(shape[::-1])).T for x, shape in pairs], axis=None)
