"""Moodle names each folder `NAME_PARTICIPANT_assignsubmission_file`, or each file so."""

import re
from collections.abc import Sequence
from pathlib import Path

from checker.grading.intake.identity import LMS_ID
from checker.grading.lms.work import Piece, name_of

# The default group has no number.
_ENTRY = re.compile(
    r"(?P<name>.*?)(?:_(?P<number>\d+))?_assignsubmission_[a-z]+(?:_(?P<file>.*))?", re.DOTALL
)


def pieces_of(entries: Sequence[Path]) -> list[Piece]:
    return [
        Piece(
            path,
            key_of(found["name"], found["number"] or ""),
            found["name"],
            {LMS_ID: found["number"]} if found["number"] else {},
            file=found["file"] or "",
            return_as=_return_name(found["name"], found["number"] or ""),
        )
        for path in entries
        if (found := _ENTRY.fullmatch(name_of(path)))
    ]


def key_of(name: str, participant: str) -> str:
    return "_".join(filter(None, [name.replace("_", " "), participant]))


def _return_name(name: str, participant: str) -> str:
    """With the last underscore, which old versions need and new ones accept."""
    name = re.sub(r'[_/\\:*?"<>|\x00-\x1f]', " ", name).strip(" .~") or "Participant"
    return participant and f"{name}_{participant}_assignsubmission_file_/feedback.html"
