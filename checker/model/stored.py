"""A case and its expected values, as JSON."""

from collections.abc import Callable, Collection
from dataclasses import fields
from typing import Any

import msgspec

from checker.errors import CourseError
from checker.model.cases import Case
from checker.runtime.functions import Formula
from checker.runtime.wire import decode_inputs, encode


class Piece(msgspec.Struct, frozen=True, omit_defaults=True):
    """One piece of a scenario, for a property test."""

    value: Any
    # It was a function of nothing, which put off some slow work.
    is_deferred: bool = False
    is_target: bool = False


class StoredCase(msgspec.Struct, frozen=True, omit_defaults=True):
    case: Any
    expected: Any
    context: dict[str, Piece] = {}


def stored_case(case: Case, expected: dict[str, Any], pieces: Collection[str]) -> StoredCase:
    """Of the scenario, only `pieces` are kept. Raises TypeError for anything that is not data."""
    public = {field.name: getattr(case, field.name) for field in fields(case)}
    context = {
        name: _piece(value) for name, value in public.pop("context").items() if name in pieces
    }
    return StoredCase(encode(public), encode(expected), context)


def restored_case(stored: StoredCase) -> tuple[Case, dict[str, Any]]:
    context = {name: _restored_piece(piece) for name, piece in stored.context.items()}
    return Case(context=context, **_decoded(stored.case)), _decoded(stored.expected)


def _piece(value: Any) -> Piece:
    from checker.numeric.sampling import Target

    if is_deferred := callable(value) and not isinstance(value, Formula):
        value = value()
    is_target = type(value) is Target
    return Piece(encode(value.as_data() if is_target else value), is_deferred, is_target)


def _restored_piece(piece: Piece) -> Any:
    value = _decoded(piece.value)
    if piece.is_target:
        from checker.numeric.sampling import Target

        value = Target.from_data(value)
    return (lambda: value) if piece.is_deferred else value


def _decoded(data: Any) -> Any:
    return decode_inputs(data, _no_proxy)


def _no_proxy(_: int) -> Callable[..., Any]:
    raise CourseError("A stored case cannot hold an Oracle.")
