"""Brightspace names each folder `USER-ASSIGNMENT - NAME - TIME`, or each file so."""

import re
from collections.abc import Sequence
from pathlib import Path

from checker.grading.intake.identity import LMS_ID
from checker.grading.lms.work import Piece, name_of

INDEX = "index.html"
_ENTRY = re.compile(
    r"(?P<attempt>(?P<user>\d+)-(?P<assignment>\d+) ?- (?P<name>.+?) ?- "
    r"(?P<time>(?:(?! - ).)*?\b20\d\d\b(?:(?! - ).)+?))(?: - (?P<file>.+))?"
)
# The colon of 9:41 is dropped or replaced.
_CLOCK = re.compile(r"(?<=\s)(\d\d?)[_.h]?(\d\d)(?=\s?(?:[AP]\.?M\.?)?$)", re.IGNORECASE)


def pieces_of(entries: Sequence[Path]) -> list[Piece]:
    return [
        Piece(
            path,
            f"{found['name']}_{found['user']}",
            found["name"],
            {LMS_ID: found["user"]},
            file=found["file"] or "",
            attempt=found["time"],
            times=(_CLOCK.sub(r"\1:\2", found["time"]),),
            assignment=found["assignment"],
            return_as=f"{found['attempt']}{' - ' if found['file'] else '/'}feedback.html",
        )
        for path in entries
        if (found := _ENTRY.fullmatch(name_of(path)))
    ]
