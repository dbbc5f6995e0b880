"""The mistake is in how the function is called, or in how it hands back its outputs."""

import re
from collections.abc import Sequence
from itertools import permutations
from typing import Any

from checker.judging.attempts import Attempt, agrees, split_outputs
from checker.judging.diagnosis.codes import Code, Finding
from checker.judging.diagnosis.naming import listed
from checker.judging.reading import Unusable, reader_for
from checker.model.answers import CalledAt, Output, note
from checker.model.part import Part

_ARITY = re.compile(
    r"\S+\(\) (takes .* positional arguments? but \d+ .*given|missing \d+ required .*argument)"
)
_MIN_CASES = 2
# numpy's words for arrays that do not fit, and ours.
_SHAPE_ERRORS = {
    re.compile(r"^matmul: |^shapes .* not aligned"): (
        "the two sides of a matrix product do not fit. Look for a missing transpose, or factors "
        "in the wrong order"
    ),
    re.compile(r"could not be broadcast together"): (
        "two arrays of different shapes are combined entry by entry. Look for a missing new axis "
        "or transpose, or * in place of @"
    ),
    re.compile(r"^axis -?\d+ is out of bounds|^too many indices for array"): (
        "an array has fewer axes than the code expects. Axes are counted from 0, and a vector "
        "has only one"
    ),
}


def wrong_signature(part: Part, attempts: Sequence[Attempt]) -> Finding | None:
    # An error that passed through a line of the student's comes from a call of their own.
    errors = (attempt.raised for attempt in attempts)
    if not all(
        e and e.kind == "TypeError" and not e.where and _ARITY.match(e.message) for e in errors
    ):
        return None
    sentence = (
        "The number of parameters is wrong. The signature should be "
        f"{part.name}({', '.join(part.signature)})"
    )
    for output in part.outputs:
        if part.varied is None and (calls := note(output.annotation, CalledAt)):
            which = (
                f"the function {output.name}"
                if len(part.outputs) > 1
                else "the function that it returns"
            )
            count = len(calls.arguments)
            sentence += f", and {which} should take {count} argument{'' if count == 1 else 's'}"
    return Finding(Code.SIGNATURE, f"{sentence}.")


def no_return(answers: Sequence[Any]) -> Finding | None:
    if any(answer is not None for answer in answers):
        return None
    return Finding(
        Code.NO_RETURN, "It returns None every time. Printing a value does not return it."
    )


def shape_error(attempts: Sequence[Attempt]) -> Finding | None:
    errors = [attempt.raised for attempt in attempts if not attempt.is_right]
    for words, meaning in _SHAPE_ERRORS.items():
        if all(error and words.search(error.message) for error in errors):
            return Finding(Code.SHAPE_ERROR, f"In every failing case, {meaning}.")
    return None


def swapped_outputs(
    part: Part, answers: Sequence[Any], expected: Sequence[dict[str, Any]], wrong: list[Output]
) -> Finding | None:
    """The wrong outputs are each other's right values."""
    if len(wrong) < 2 or len(answers) < _MIN_CASES:
        return None
    try:
        pieces = [split_outputs(part, answer) for answer in answers]
    except Unusable:
        return None
    rows = [*zip(pieces, expected, strict=True)][::-1]
    holds: dict[str, Output] = {}
    for place, meant in permutations(wrong, 2):
        is_free = place.name not in holds and meant not in holds.values()
        if is_free and all(_is(row[place.position], meant, right) for row, right in rows):
            holds[place.name] = meant
    if len(holds) < len(wrong):
        return None
    order = ", ".join(output.name for output in part.outputs)
    sentence = (
        f"The values of {listed(o.name for o in wrong)} are right, but in each other's places."
    )
    return Finding(Code.OUTPUTS_SWAPPED, f"{sentence} The order is ({order}).")


def _is(piece: Any, output: Output, expected: dict[str, Any]) -> bool:
    try:
        return agrees(reader_for(output.annotation)(piece), expected[output.name], output.tolerance)
    except Unusable:
        return False
