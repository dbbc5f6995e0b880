"""What the names in a download say."""

import hashlib
import unicodedata
from dataclasses import dataclass, field
from datetime import datetime
from os import fsencode
from pathlib import Path

from checker.grading.intake.archives import MAX_NAME_BYTES


@dataclass(frozen=True)
class Piece:
    """One file or folder of a download."""

    path: Path
    # The work's key, and its owner's name and ids as far as the download tells.
    key: str
    name: str
    ids: dict[str, str]
    # The name that the student gave the file. A folder or a receipt has none.
    file: str = ""
    # Pieces with the same label were handed in together.
    attempt: str = ""
    # The time as the download writes it, the most exact form first.
    times: tuple[str, ...] = ()
    is_marked_late: bool = False
    serial: int = 0
    assignment: str = ""
    return_as: str = ""


@dataclass
class Attempt:
    pieces: list[Piece]
    time: datetime | None = None

    @property
    def is_marked_late(self) -> bool:
        return any(piece.is_marked_late for piece in self.pieces)


@dataclass
class Work:
    """All that one student or group handed in, the earliest attempt first."""

    key: str
    attempts: list[Attempt]
    # Empty for work that lies there under a plain name.
    lms: str = ""
    # For the student's own page, so they name nobody else.
    flags: list[str] = field(default_factory=list)

    @property
    def latest(self) -> Piece:
        return self.attempts[-1].pieces[-1]


def name_of(path: Path) -> str:
    """macOS keeps accents apart from their letters, and old archives hold names in no encoding."""
    return unicodedata.normalize("NFC", fsencode(path.name).decode(errors="backslashreplace"))


def fitted(name: str) -> str:
    """`name_of` can make a name too long for a file. Its ending says what the file is."""
    if len(data := fsencode(name)) <= MAX_NAME_BYTES:
        return name
    return f"{hashlib.sha256(data).hexdigest()[:8]}-{data[-200:].decode(errors='ignore')}"
