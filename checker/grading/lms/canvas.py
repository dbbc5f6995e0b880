"""Canvas names each file `NAME[_LATE]_USER_FILE_ORIGINAL`."""

import re
from collections.abc import Sequence
from pathlib import Path

from checker.grading.intake.identity import ANONYMOUS, LMS_ID
from checker.grading.lms.work import Piece, name_of

_FILE = r"(?:(?P<serial>[1-9]\d{0,19})_(?P<file>.+)|(?P<entry>(?:text|link)\.html))"
_ANONYMOUS = re.compile(rf"(?P<late>LATE_)?(?P<name>anon)_(?P<user>[A-Za-z0-9]{{5}})_{_FILE}")
# The lookahead leaves the 1 of a group called team_1 in the name.
_NAMED = re.compile(
    r"(?P<name>[^\s.A-Z]*?)_(?P<late>LATE_|late_)?(?!\d\d?_(?:LATE_)?\d{3,}_\d{5,}_)"
    rf"(?P<user>[1-9]\d*)_{_FILE}"
)


def pieces_of(entries: Sequence[Path]) -> list[Piece]:
    pieces = [piece for path in entries if (piece := _piece(path))]
    return [] if _are_typed_names(pieces) else pieces


def _are_typed_names(pieces: list[Piece]) -> bool:
    """`hw_3_1042_a.ipynb` and `a_1042_3_hw.ipynb` fit too, but then a class shares a number."""
    users = {int(piece.ids[LMS_ID]) for piece in pieces if LMS_ID in piece.ids}
    if not users or any(piece.is_marked_late for piece in pieces):
        return False
    if len(users) == 1:
        answers = sum(piece.file.lower().endswith((".ipynb", ".zip")) for piece in pieces)
        return answers > (1 if _is_familiar(*users) else 2)
    serials = {piece.serial for piece in pieces}
    is_one_sheet = len(serials) == 1 and max(serials) > 0 and _is_familiar(*serials)
    return is_one_sheet or 2 * len(users) <= len({piece.name for piece in pieces})


def _is_familiar(number: int) -> bool:
    """As the number of a homework, a course or a year."""
    return number < 1000 or 2000 <= number < 2100


def key_of(sortable_name: str, user: str) -> str:
    """The key that this student's files would have."""
    return re.sub(r"\W", "", f"{sortable_name.lower()}_{user}")


def _piece(path: Path) -> Piece | None:
    anonymous = _ANONYMOUS.fullmatch(name := name_of(path))
    if not (found := anonymous or _NAMED.fullmatch(name)):
        return None
    prefix = name[: found.end("serial")] if found["serial"] else ""
    if not anonymous:
        # Canvas takes the first two numbers for the user and the file, even from within the name.
        prefix = prefix.replace(found["name"], re.sub(r"_(?=\d)", "", found["name"]), 1)
    return Piece(
        path,
        f"{found['name']}_{found['user']}",
        "" if anonymous else found["name"],
        {ANONYMOUS if anonymous else LMS_ID: found["user"]},
        file=found["file"] or found["entry"],
        attempt="late" if found["late"] else "",
        is_marked_late=bool(found["late"]),
        serial=int(found["serial"] or 0),
        return_as=prefix and f"{prefix}_feedback.html",
    )
