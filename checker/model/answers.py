"""What a part's return annotation says about its answer."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import or_
from types import UnionType
from typing import (
    Annotated,
    Any,
    TypeAliasType,
    Union,
    get_args,
    get_origin,
    get_type_hints,
)

from checker.model.draws import Inputs
from checker.numeric.arrays import Array
from checker.numeric.comparison import DEFAULT_TOLERANCE, Tolerance
from checker.runtime.calls import WHOLE_ANSWER


@dataclass(frozen=True)
class Axes:
    """The number of axes to which an array is brought before a verifier sees it."""

    count: int


type Vector = Annotated[Array, Axes(1)]
type Matrix = Annotated[Array, Axes(2)]
# The value of a density, which matters as much in its tails as at its peak.
type DensityValue = Annotated[float, Tolerance(of_largest=0)]


@dataclass(frozen=True)
class CalledAt:
    arguments: tuple[Inputs, ...]
    times: int


def called_at(*arguments: Inputs, times: int = 6) -> CalledAt:
    """Marks an output as a function, to be called `times` times with such arguments.

    On a parameter, it has the part itself called that often, with the other inputs unchanged.
    """
    return CalledAt(arguments, times)


@dataclass(frozen=True)
class Samples:
    """A returned function as a verifier sees it: `values[i]` is its value at `points[i]`."""

    points: list[Any]
    values: Any


@dataclass(frozen=True)
class Output:
    """One of the things that a part returns. Each is judged on its own scale."""

    name: str
    position: int
    annotation: Any

    @cached_property
    def tolerance(self) -> Tolerance:
        """That of a function may be noted on its value."""
        is_function = get_origin(bare(self.annotation)) is Callable
        value = get_args(bare(self.annotation))[-1] if is_function else None
        return note(self.annotation, Tolerance) or note(value, Tolerance) or DEFAULT_TOLERANCE


def outputs_of(annotation: Any) -> list[Output]:
    """One output for each field of a NamedTuple, and otherwise just one."""
    if not is_named_tuple(annotation):
        return [Output("the result", WHOLE_ANSWER, annotation)]
    fields = hints_of(annotation)
    return [Output(name, position, fields[name]) for position, name in enumerate(fields)]


def hints_of(annotated: Any) -> dict[str, Any]:
    """A function's or a class's annotations, with each `type` alias replaced by what it names."""
    hints = get_type_hints(annotated, include_extras=True)
    return {name: _unaliased(hint) for name, hint in hints.items()}


def _unaliased(hint: Any) -> Any:
    if isinstance(hint, TypeAliasType):
        return _unaliased(hint.__value__)
    if isinstance(hint, list):  # A Callable's parameters.
        return [*map(_unaliased, hint)]
    origin, arguments = get_origin(hint), get_args(hint)
    if not arguments:
        return hint
    if origin is Annotated:
        return origin[_unaliased(arguments[0]), *arguments[1:]]
    inner = tuple(map(_unaliased, arguments))
    return reduce(or_, inner) if origin in (Union, UnionType) else origin[inner]


def is_named_tuple(annotation: Any) -> bool:
    return isinstance(annotation, type) and hasattr(annotation, "_fields")


def bare(annotation: Any) -> Any:
    """The type without its notes."""
    return get_args(annotation)[0] if get_origin(annotation) is Annotated else annotation


def note[Note](annotation: Any, kind: type[Note]) -> Note | None:
    """The last note of that kind in an `Annotated` type."""
    notes = get_args(annotation)[1:] if get_origin(annotation) is Annotated else ()
    return next((item for item in reversed(notes) if isinstance(item, kind)), None)
