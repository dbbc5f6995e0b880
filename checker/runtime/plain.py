"""Turns whatever a function returned into plain data, so that its spelling stops mattering."""

import dataclasses
import math
import numbers
import sys
from collections.abc import Iterable, Mapping, Set
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from .trees import Tree

MAX_DEPTH = 32
MAX_ITEMS = 200_000
MAX_ARRAY_ENTRIES = 1_000_000
MAX_INTEGER_BITS = 10_000
ARRAY_TYPES = {"b": "|b1", "i": "<i8", "u": "<i8", "f": "<f8", "c": "<c16"}


class TooLarge(ValueError):
    """A value is past the limits on size or nesting."""


@dataclasses.dataclass(frozen=True)
class Opaque:
    """An object that is not data. Only the name of its type is kept."""

    type_name: str

    def __repr__(self) -> str:
        return f"<{self.type_name}>"


@dataclasses.dataclass(frozen=True)
class Sampled:
    """A function, known by its values at the points that the judge chose."""

    values: tuple[Any, ...]


def plain(value: object) -> Any:
    """A copy of `value` made only of numbers, text, arrays and built-in containers."""
    return _Simplifier().convert(value, MAX_DEPTH)


def extent_of(shape: Iterable[int]) -> int:
    """The entries of an array, or the rows of an empty one, which take as long to go through."""
    return math.prod(max(length, 1) for length in shape)


class _Simplifier:
    def __init__(self) -> None:
        self.items = 0
        self.entries = 0

    def convert(self, value: Any, depth: int) -> Any:
        self.items += 1
        if self.items > MAX_ITEMS or depth < 0:
            raise TooLarge(f"more than {MAX_ITEMS:,} items or {MAX_DEPTH} levels of nesting")
        if value is None or type(value) in (bool, float, Sampled):
            return value
        if isinstance(value, np.ndarray):
            return self._array(value, depth)
        if isinstance(value, str):
            return str(value).encode(errors="replace").decode()
        if isinstance(value, np.bool_):
            return bool(value)
        if isinstance(value, numbers.Number):
            return _number(value)
        sympy = sys.modules.get("sympy")
        if sympy and isinstance(value, sympy.Basic | sympy.MatrixBase | sympy.NDimArray):
            return self._symbolic(value, sympy, depth)
        return self._container(value, depth)

    def _container(self, value: Any, depth: int) -> Any:
        def inner(item: object) -> Any:
            return self.convert(item, depth - 1)

        if isinstance(value, type):
            return Opaque("class")
        if isinstance(value, tuple):
            return tuple(map(inner, value))
        if hasattr(value, "toarray"):  # scipy.sparse
            return inner(value.toarray())
        if isinstance(value, Mapping):
            return {_hashable(inner(key)): inner(item) for key, item in value.items()}
        if isinstance(value, Set):
            return frozenset(_hashable(inner(item)) for item in value)
        if hasattr(value, "__array__"):  # pandas, jax, torch
            return inner(np.asarray(value.detach() if hasattr(value, "detach") else value))
        if dataclasses.is_dataclass(value):
            return {f.name: inner(getattr(value, f.name)) for f in dataclasses.fields(value)}
        if hasattr(value, "tolist"):  # mpmath, array
            return inner(value.tolist())
        if isinstance(value, Iterable) and not isinstance(value, bytes):
            return list(map(inner, value))
        return Opaque(type(value).__name__)

    def _array(self, array: Any, depth: int) -> Any:
        self.entries += extent_of(array.shape)
        if self.entries > MAX_ARRAY_ENTRIES:
            raise TooLarge(f"more than {MAX_ARRAY_ENTRIES:,} array entries")
        # tolist() turns masked entries into None, so that they never count as numbers.
        if array.dtype.kind not in ARRAY_TYPES or np.any(getattr(array, "mask", False)):
            return self.convert(array.tolist(), depth - 1)
        return np.array(array, dtype=ARRAY_TYPES[array.dtype.kind])

    def _symbolic(self, value: Any, sympy: Any, depth: int) -> Any:
        if isinstance(value, sympy.MatrixExpr) and not value.free_symbols:
            value = value.doit().as_explicit()
        if hasattr(value, "tolist"):
            return self.convert(value.tolist(), depth - 1)
        if value is sympy.true or value is sympy.false:
            return bool(value)
        if isinstance(value, sympy.Tuple):
            return self.convert(value.args, depth - 1)
        if isinstance(value, sympy.FiniteSet):
            return self.convert(set(value.args), depth - 1)
        if isinstance(value, sympy.Expr) and not value.free_symbols:
            return _number(complex(value.doit()))
        if value.is_Symbol:
            return Tree("Symbol", (str(value.name),))
        arguments = tuple(self.convert(argument, depth - 1) for argument in value.args)
        return Tree(type(value).__name__, arguments)


def _number(value: Any) -> int | float | complex | Fraction:
    if isinstance(value, numbers.Rational):
        top, bottom = int(value.numerator), int(value.denominator)
        if max(top.bit_length(), bottom.bit_length()) > MAX_INTEGER_BITS:
            raise TooLarge(f"an integer of more than {MAX_INTEGER_BITS:,} bits")
        return top if bottom == 1 else Fraction(top, bottom)
    if isinstance(value, numbers.Real | Decimal):
        return float(value)
    number = complex(value)
    return number if number.imag else number.real


def _hashable(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if isinstance(value, dict):
        return Opaque("dict")
    return tuple(map(_hashable, value)) if isinstance(value, list | tuple) else value
