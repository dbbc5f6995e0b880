"""Canvas names each file `NAME[_LATE]_USER_FILE_ORIGINAL`."""

import re
from collections.abc import Sequence
from pathlib import Path

from checker.grading.identity import ANONYMOUS, LMS_ID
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
    users = {value for piece in pieces for value in piece.ids.values()}
    # Plain names such as hw_2027_1001_a.ipynb fit the pattern too, but then all are one user.
    answers = sum(piece.file.lower().endswith((".ipynb", ".zip")) for piece in pieces)
    if 2 * len(users) <= len({piece.name for piece in pieces}) or (len(users) == 1 < answers):
        return []
    return pieces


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
