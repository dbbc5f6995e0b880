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
