"""Ways to spoil a right answer: in its numbers, shape or type, or its spelling on the wire."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from checker.runtime.plain import Opaque, Sampled, plain
from checker.runtime.trees import Tree

_EXTREMES = [0, 1, -1, 2, 0.5, 1e-320, 1e-170, 1e154, 1e308, -1e308, np.inf, -np.inf, np.nan, 1j]
_numbers = st.sampled_from([*_EXTREMES, 10**9, 2**63, 10**400, Fraction(1, 10**400), True])
_texts = st.sampled_from(["", "a", "x1", "\0", "\x1b[2J", "<script>", "²", "a" * 5000])
_labels = st.integers(-2, 6) | _texts | _numbers
_SIZES = [
    *((10**6,), (40_000,), (40_000, 1), (1000, 1000), (50_000, 2), (5, 5, 40_000)),
    *((10**6, 0), (1,) * 32, (2,) * 19),
]


@dataclass(frozen=True)
class Large:
    """Stands for a value that is too long to print."""

    shape: tuple[int, ...]
    as_list: bool


_plain = st.recursive(
    st.one_of(
        st.none(),
        _labels,
        st.builds(Opaque, _texts),
        arrays.arrays(
            st.sampled_from([float, int, bool, complex]),
            arrays.array_shapes(min_dims=0, max_dims=3, min_side=0, max_side=3),
        ),
    ),
    lambda inner: st.one_of(
        st.lists(inner, max_size=4),
        st.lists(inner, max_size=4).map(tuple),
        st.lists(inner, max_size=4).map(lambda values: Sampled(tuple(values))),
        st.builds(Tree, st.sampled_from(["Symbol", "Add", "f"]), st.tuples(inner)),
        st.frozensets(_labels | st.tuples(_labels, _labels), max_size=4),
        st.dictionaries(_labels | st.tuples(_labels, _labels), inner, max_size=3),
    ),
    max_leaves=6,
)
_TAGS = "float int fraction complex array list tuple set dict opaque sampled tree formula proxy"
_WORDS = [*_TAGS.split(), "f", "i", "b", "c", "nan", "-inf", "0x10", "AAAAAAAA8D8=", "", "Symbol"]
wire_noise = st.recursive(
    st.none() | st.sampled_from([*_WORDS, -1, 0, 1, 2, 2**70, 0.5, 1e308, True, {}]),
    lambda inner: st.builds(
        lambda tag, rest: [tag, *rest], st.sampled_from(_TAGS.split()), st.lists(inner, max_size=4)
    ),
    max_leaves=6,
)


def _with_first(array: Any, number: Any) -> Any:
    return np.where(np.arange(array.size).reshape(array.shape), array, number)


_CHANGES: dict[str, Callable[[Any, Any], Any]] = {
    "times": lambda value, number: value * number,
    "plus": lambda value, number: value + number,
    "filled": lambda value, number: np.full(np.shape(value), number),
    "first entry": lambda value, number: _with_first(np.asarray(value), number),
    "transposed": lambda value, _: np.transpose(value),
    "flattened": lambda value, _: np.ravel(value),
    "shorter": lambda value, _: value[:-1],
    "emptied": lambda value, _: value[:0],
    "reversed": lambda value, _: value[::-1],
    "repeated": lambda value, _: [*value] * 2,
    "often repeated": lambda value, _: [*value] * (3000 // len(value)),
    "wrapped": lambda value, _: [value],
}


@dataclass(frozen=True)
class Spoiling:
    # Which item to take at each level of the answer.
    path: list[int]
    change: str
    operand: Any

    def of(self, value: Any, depth: int = 0) -> Any:
        if isinstance(value, Sampled):
            return Sampled(tuple(plain(self.of(each, depth)) for each in value.values))
        if depth < len(self.path) and isinstance(value, list | tuple | dict) and value:
            items = dict(value) if isinstance(value, dict) else dict(enumerate(value))
            key = [*items][self.path[depth] % len(items)]
            items[key] = self.of(items[key], depth + 1)
            return items if isinstance(value, dict) else type(value)(items.values())
        if isinstance(large := self.operand, Large):
            array = np.random.default_rng(0).normal(size=large.shape)
            return array[:2000].tolist() if large.as_list else array
        if self.change == "replaced":
            return self.operand
        try:
            with np.errstate(all="ignore"):
                return _CHANGES[self.change](value, self.operand)
        except (ArithmeticError, LookupError, TypeError, ValueError, MemoryError):
            return self.operand


_paths = st.lists(st.integers(0, 5), max_size=3)
_changed = st.builds(Spoiling, _paths, st.sampled_from([*_CHANGES]), st.sampled_from(_EXTREMES))
_large = st.builds(Large, st.sampled_from(_SIZES), st.booleans())
_operands = st.sampled_from([_plain] * 6 + [_numbers] * 3 + [_large]).flatmap(lambda kind: kind)
spoilings = _changed | st.builds(Spoiling, _paths, st.just("replaced"), _operands)
