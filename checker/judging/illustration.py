"""Chooses the pictures that would help with one failing case."""

from typing import Any

from checker.judging.attempts import Attempt
from checker.model.cases import Case
from checker.model.part import Part
from checker.numeric.pictures import Picture


def pictures_of(
    part: Part, case: Case, attempt: Attempt, expected: dict[str, Any]
) -> tuple[Picture, ...]:
    return ()
