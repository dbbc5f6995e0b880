"""Reads plain data as the type that a part promises, however the student spelled it."""

import math
from collections import abc
from fractions import Fraction
from functools import cache
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin

import numpy as np

from checker.judging.wording import kind_of
from checker.model.answers import Axes, bare, is_named_tuple, note, outputs_of
from checker.numeric.arrays import Array
from checker.numeric.comparison import DEFAULT_TOLERANCE
from checker.runtime.plain import Sampled

Reader = abc.Callable[[Any], Any]


class Unusable(Exception):
    """The value is not of the promised kind. The text completes "the result …"."""


@cache
def reader_for(annotation: Any) -> Reader:
    """A function from plain data to a value of that type."""
    axes, annotation = note(annotation, Axes), bare(annotation)
    origin, arguments = get_origin(annotation) or annotation, get_args(annotation)
    if origin is np.ndarray or getattr(origin, "__name__", "") == "NDArray":
        return lambda value: _with_axes(_numbers(value), axes)
    if origin in _SIMPLE:
        return _SIMPLE[origin]
    if origin is abc.Callable:
        return _function_reader(reader_for(arguments[-1]))
    if is_named_tuple(annotation):
        fields = {output.name: reader_for(output.annotation) for output in outputs_of(annotation)}
        return lambda value: annotation(*_read_each(fields.values(), fields_of(value, [*fields])))
    if origin is tuple and arguments[-1] is not Ellipsis:
        readers = [*map(reader_for, arguments)]
        return lambda value: tuple(_read_each(readers, _items(value, len(readers))))
    if origin in (list, tuple):
        return lambda value: origin(map(reader_for(arguments[0]), _items(value)))
    if origin in (set, frozenset):
        return lambda value: frozenset(map(reader_for(arguments[0]), _members(value)))
    if origin is dict:
        return _dict_reader(*map(reader_for, arguments))
    if origin in (Union, UnionType):
        return _union_reader([*map(reader_for, arguments)])
    raise TypeError(f"a part cannot return {annotation}")


def fields_of(value: Any, names: list[str]) -> list[Any]:
    """The outputs of a function that returns several: in order, or by name."""
    if isinstance(value, dict) and set(value) == set(names):
        return [value[name] for name in names]
    try:
        return _items(value, len(names))
    except Unusable:
        wanted = f"{len(names)} values ({', '.join(names)})"
        raise Unusable(f"should be {wanted}, but is {kind_of(value)}") from None


def _should_be(wanted: str, value: Any) -> Unusable:
    return Unusable(f"should be {wanted}, but is {kind_of(value)}")


def _read_each(readers: abc.Iterable[Reader], values: list[Any]) -> list[Any]:
    return [read(value) for read, value in zip(readers, values, strict=True)]


def _items(value: Any, count: int | None = None) -> list[Any]:
    is_sequence = isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim)
    if not is_sequence or count not in (None, len(value)):
        raise _should_be("a sequence" if count is None else f"{count} values", value)
    return value.tolist() if isinstance(value, np.ndarray) and value.ndim == 1 else list(value)


def _members(value: Any) -> list[Any]:
    # `{}` is the commonest way to write an empty set.
    if isinstance(value, frozenset) or (isinstance(value, dict) and not value):
        return list(value)
    try:
        return _items(value)
    except Unusable:
        raise _should_be("a set", value) from None


def _numbers(value: Any) -> Array:
    array = value if isinstance(value, np.ndarray) else _stacked(value)
    if array.dtype.kind == "c":
        # sqrtm and eig return complex arrays even where the answer is real.
        if not np.all(np.abs(array.imag) <= DEFAULT_TOLERANCE.allowance(array.real)):
            raise Unusable("should be real, but is complex")
        array = array.real
    array = array.astype(float, copy=False)
    if np.isnan(array).any():
        raise Unusable("holds NaN" if array.size > 1 else "is NaN")
    return array


def _stacked(value: Any) -> Array:
    if isinstance(value, np.ndarray):
        return value
    if isinstance(value, int | Fraction):
        try:
            return np.array(float(value))
        except OverflowError:
            raise Unusable("is too large a number") from None
    if isinstance(value, float | complex):
        return np.array(value)
    if not isinstance(value, list | tuple):
        raise _should_be("made of numbers", value)
    rows = [*map(_stacked, value)]
    if len({row.shape for row in rows}) > 1:
        rows = [row.squeeze() for row in rows]
    try:
        return np.array(rows)
    except ValueError:
        raise Unusable("has rows of different lengths") from None


def _with_axes(array: Array, axes: Axes | None) -> Array:
    if axes is None or array.ndim == axes.count:
        return array
    if (squeezed := array.squeeze()).ndim > axes.count:
        raise _should_be("a vector" if axes.count == 1 else "a matrix", array)
    return np.array(squeezed, ndmin=axes.count)


def _float(value: Any) -> float:
    if type(value) is float and not math.isnan(value):
        return value
    if (array := _numbers(value)).size != 1:
        raise _should_be("one number", value)
    return float(array.item())


def _int(value: Any) -> int:
    if isinstance(value, np.ndarray) and value.size == 1:
        value = value.item()
    if isinstance(value, int):
        return int(value)
    number = _float(value)
    if math.isinf(number) or not math.isclose(number, round(number), rel_tol=1e-12, abs_tol=1e-12):
        raise Unusable("should be a whole number")
    return round(number)


def _bool(value: Any) -> bool:
    if (number := _float(value)) not in (0, 1):
        raise _should_be("True or False", value)
    return bool(number)


def _label(value: Any) -> Any:
    """The name of something, such as a node: text, a whole number, or a tuple of those."""
    if isinstance(value, str):
        return value
    if isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim):
        return tuple(map(_label, _items(value)))
    return _int(value)


def _exactly(kind: type, wanted: str) -> Reader:
    def read(value: Any) -> Any:
        if not isinstance(value, kind):
            raise _should_be(wanted, value)
        return value

    return read


def _function_reader(read_value: Reader) -> Reader:
    def read(value: Any) -> Any:
        if not isinstance(value, Sampled):
            raise _should_be("a function", value)
        try:
            values = [*map(read_value, value.values)]
            are_numbers = all(isinstance(item, float | np.ndarray) for item in values)
            return _stacked(values) if are_numbers else values
        except Unusable as problem:
            raise Unusable(f"is a function whose value {problem}") from None

    return read


def _dict_reader(read_key: Reader, read_item: Reader) -> Reader:
    def read(value: Any) -> dict[Any, Any]:
        if not isinstance(value, dict):
            raise _should_be("a dict", value)
        return {read_key(key): read_item(item) for key, item in value.items()}

    return read


def _union_reader(readers: list[Reader]) -> Reader:
    def read(value: Any) -> Any:
        problems = []
        for reader in readers:
            try:
                return reader(value)
            except Unusable as problem:
                problems.append(problem)
        raise problems[0]

    return read


_SIMPLE: dict[Any, Reader] = {
    abc.Hashable: _label,
    float: _float,
    int: _int,
    bool: _bool,
    str: _exactly(str, "text"),
    NoneType: _exactly(NoneType, "None"),
}
