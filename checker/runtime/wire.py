"""Plain data to JSON and back. Nothing on the wire is ever unpickled or evaluated.

Every JSON array is `[tag, *contents]`; other JSON values stand for themselves.
"""

import base64
import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from operator import index
from typing import Any

import numpy as np

from .functions import Formula, Oracle
from .plain import (
    ARRAY_TYPES,
    MAX_ARRAY_ENTRIES,
    MAX_DEPTH,
    MAX_INTEGER_BITS,
    Opaque,
    Sampled,
    extent_of,
    plain,
)
from .trees import Tree

_SEQUENCES: dict[type, str] = {list: "list", tuple: "tuple", frozenset: "set", set: "mutable set"}
_MAX_HASH_COLLISIONS = 16

Proxies = list[Oracle]


class Garbled(ValueError):
    """What arrived is not something that `encode` writes."""


@dataclass
class Allowance:
    """The array entries that may still arrive. Booleans and empty rows take few bytes to send."""

    entries: int = 8 * MAX_ARRAY_ENTRIES

    def array(self, *contents: Any) -> Any:
        array = _array(*contents)
        self.entries -= extent_of(array.shape)
        if self.entries < 0:
            raise ValueError("too many array entries")
        return array


def encode(value: Any, proxies: Proxies | None = None) -> Any:
    """JSON for plain data or a part's inputs. Oracles are appended to `proxies`."""
    kind = type(value)
    if value is None or kind in (bool, str):
        return value
    if kind is float:
        return value if math.isfinite(value) else ["float", repr(value)]
    if kind is int:
        return value if value.bit_length() < 64 else ["int", hex(value)]
    if kind is np.ndarray and value.dtype.kind in ARRAY_TYPES:
        data = value.astype(ARRAY_TYPES[value.dtype.kind], copy=False).tobytes()
        return ["array", value.dtype.kind, base64.b64encode(data).decode(), *value.shape]

    def tagged(tag: str, items: Any) -> list[Any]:
        return [tag, *(encode(item, proxies) for item in items)]

    if kind in _SEQUENCES:
        return tagged(_SEQUENCES[kind], value)
    match value:
        case dict():
            return tagged("dict", value.items())
        case Fraction():
            return tagged("fraction", (value.numerator, value.denominator))
        case complex():
            return tagged("complex", (value.real, value.imag))
        case Opaque(type_name):
            return ["opaque", type_name]
        case Sampled(values):
            return tagged("sampled", values)
        case Tree(head, arguments):
            return tagged("tree", (head, *arguments))
        case np.random.Generator():
            return tagged("generator", [value.bit_generator.state])
        case Formula(source):
            return ["formula", source]
        case Oracle() if proxies is not None:
            proxies.append(value)
            return ["proxy", len(proxies) - 1]
        case tuple():
            return tagged("tuple", value)
    if isinstance(value, np.generic) or kind.__module__.startswith("sympy"):
        return encode(plain(value))
    raise TypeError(
        f"{kind.__name__} cannot be sent. A function must be a `formula` or an `Oracle`"
    )


def decode(data: Any, allowance: Allowance | None = None) -> Any:
    """Plain data from a sender that is not trusted."""
    builders = _DATA | {"array": (allowance or Allowance()).array}
    try:
        return _build(data, builders, 2 * MAX_DEPTH + 4)
    except (ArithmeticError, LookupError, TypeError, ValueError) as error:
        raise Garbled(str(error)) from error


def decode_arguments(data: Any, proxy: Callable[[int], Callable[..., Any]]) -> Any:
    """What may also hold proxies, generators and sympy expressions, but no source code."""
    return _build(data, _ARGUMENTS | {"proxy": proxy}, 2 * MAX_DEPTH + 4)


def decode_inputs(data: Any, proxy: Callable[[int], Callable[..., Any]]) -> Any:
    """A part's inputs. They come from the grader, so they may hold formulas too."""
    return _build(data, _ARGUMENTS | {"proxy": proxy, "formula": Formula}, 2 * MAX_DEPTH + 4)


def _build(data: Any, builders: dict[str, Callable[..., Any]], depth: int) -> Any:
    if type(data) is list and depth:
        return builders[data[0]](*[_build(item, builders, depth - 1) for item in data[1:]])
    if isinstance(data, list | dict):
        raise ValueError("nested too deeply, or untagged")
    return data


def _array(kind: str, data: str, *shape: int) -> Any:
    if len(shape) > MAX_DEPTH or min(shape, default=0) < 0 or extent_of(shape) > MAX_ARRAY_ENTRIES:
        raise ValueError("array too large")
    return np.frombuffer(base64.b64decode(data), ARRAY_TYPES[kind]).reshape(shape).copy()


def _integer(digits: str) -> int:
    number = int(digits, 16)
    if number.bit_length() > MAX_INTEGER_BITS:
        raise ValueError("integer too large")
    return number


def _spread(keys: tuple[Any, ...]) -> tuple[Any, ...]:
    """Keys that share a hash would make building a set take quadratic time."""
    counts: dict[int, int] = {}
    for code in map(hash, keys):
        counts[code] = counts.get(code, 0) + 1
    if sum(count**2 for count in counts.values()) > _MAX_HASH_COLLISIONS * len(keys) + 10**5:
        raise ValueError("too many keys share a hash")
    return keys


def _dict(*pairs: tuple[Any, Any]) -> dict[Any, Any]:
    _spread(tuple(key for key, _ in pairs))
    return dict(pairs)


def _expression(head: str, *arguments: Any) -> Any:
    return Tree(head, arguments).to_sympy()


def _generator(state: dict[str, Any]) -> np.random.Generator:
    generator = np.random.default_rng()
    generator.bit_generator.state = state
    return generator


_DATA: dict[str, Callable[..., Any]] = {
    "float": float,
    "int": _integer,
    "fraction": lambda top, bottom: Fraction(index(top), index(bottom)),
    "complex": complex,
    "array": _array,
    "list": lambda *items: list(items),
    "tuple": lambda *items: items,
    "set": lambda *items: frozenset(_spread(items)),
    "dict": _dict,
    "opaque": lambda name: Opaque(str(name)),
    "sampled": lambda *values: Sampled(values),
    "tree": lambda head, *arguments: Tree(str(head), arguments),
}
_ARGUMENTS: dict[str, Callable[..., Any]] = _DATA | {
    "mutable set": lambda *items: set(items),
    "tree": _expression,
    "generator": _generator,
}
