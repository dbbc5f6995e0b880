"""Passes the usual right answer, floats and arrays of the expected shapes, in one comparison."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from checker.model.answers import CalledAt, Output, note
from checker.model.part import Part
from checker.runtime.calls import WHOLE_ANSWER


class PlainlyRight:
    """A short cut only: whatever it does not pass is read and judged case by case."""

    def __init__(self, part: Part, expected: Sequence[dict[str, Any]]) -> None:
        self._outputs = part.outputs
        self._is_whole = part.outputs[0].position == WHOLE_ANSWER
        rights = [(o, values.get(o.name)) for values in expected for o in part.outputs]
        self._forms = [_form(value) for _, value in rights]
        self._applies = (
            bool(rights) and None not in self._forms and all(map(_is_numeric, part.outputs))
        )
        if self._applies:
            self._entries = np.concatenate([np.asarray(value) for _, value in rights], axis=None)
            allowances = [o.tolerance.allowance(np.asarray(value)) for o, value in rights]
            self._allowances = np.concatenate(allowances, axis=None)

    def holds_for(self, answers: Sequence[Any]) -> bool:
        if not self._applies:
            return False
        pieces = answers
        if not self._is_whole:
            count = len(self._outputs)
            if not all(type(a) in (tuple, list) and len(a) == count for a in answers):
                return False
            pieces = [piece for answer in answers for piece in answer]
        if [*map(_form, pieces)] != self._forms:
            return False
        entries = np.concatenate(pieces, axis=None)
        with np.errstate(invalid="ignore", over="ignore"):
            near = np.abs(entries - self._entries) <= self._allowances
        return bool((near | (entries == self._entries)).all())


def _is_numeric(output: Output) -> bool:
    """A returned function's values are an array too, but an array is no function."""
    return note(output.annotation, CalledAt) is None


def _form(value: Any) -> tuple[int, ...] | None:
    if type(value) is float:
        return ()
    return value.shape if type(value) is np.ndarray and value.dtype == float else None
