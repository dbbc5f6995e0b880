"""Unpacks a zip, refusing each entry that could do harm."""

import stat
import unicodedata
import zipfile
import zlib
from contextlib import suppress
from dataclasses import dataclass
from errno import EDQUOT, ENOSPC
from os import utime
from pathlib import Path, PureWindowsPath
from shutil import copyfileobj
from time import mktime

from checker.running.limits import MEGABYTE
from checker.running.notebooks import MAX_FILE_BYTES, Unreadable

MAX_ENTRIES = 100_000
MAX_DEPTH = 50
# An archive may unpack to this, or to so many times its own size, whichever is more.
_ALWAYS_ALLOWED_BYTES = 500 * MEGABYTE
_MAX_EXPANSION = 20
_DAMAGE = (OSError, EOFError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error)
_HAS_UTF8_NAME = 0x800
_OTHER_ARCHIVES = {b"Rar!": "rar", b"7z\xbc\xaf": "7z", b"\x1f\x8b": "gzip"}


@dataclass
class Room:
    """What may still be unpacked. Zips within zips share one, so nesting gains nothing."""

    size: int = _ALWAYS_ALLOWED_BYTES
    entries: int = MAX_ENTRIES

    @classmethod
    def for_class(cls, archive: Path) -> "Room":
        return cls(max(_ALWAYS_ALLOWED_BYTES, _MAX_EXPANSION * archive.stat().st_size))


@dataclass(frozen=True)
class Refusal:
    # Where the entry belongs, unless that is outside the archive.
    target: Path | None
    sentence: str


def unpack(archive: Path, folder: Path, room: Room) -> list[Refusal]:
    refusals = []
    try:
        with zipfile.ZipFile(archive) as zipped:
            room.entries -= len(entries := zipped.infolist())
            if room.entries < 0:
                raise Unreadable(f"has more than {MAX_ENTRIES:,} entries")
            for entry in entries:
                if (name := _name_of(entry)).endswith(("/", "\\")):
                    continue
                path = PureWindowsPath(name)  # It takes both kinds of slash.
                target = folder.joinpath(*path.parts)
                misplaced = _misplaced(path)
                if reason := misplaced or _danger(entry, room) or _extract(zipped, entry, target):
                    sentence = f"{name} in {archive.name} was refused: {reason}."
                    refusals.append(Refusal(None if misplaced else target, sentence))
    except _DAMAGE as error:
        _raise_if_ours(error)
        raise Unreadable(_why_unreadable(archive)) from None
    return refusals


def names_in(archive: Path) -> list[str]:
    """Nothing, if it cannot be opened."""
    with suppress(*_DAMAGE), zipfile.ZipFile(archive) as zipped:
        return [_name_of(entry).replace("\\", "/") for entry in zipped.infolist()[:MAX_ENTRIES]]
    return []


def _name_of(entry: zipfile.ZipInfo) -> str:
    name = entry.filename
    if not entry.flag_bits & _HAS_UTF8_NAME:
        # macOS writes UTF-8 without saying so, and zipfile then reads it as code page 437.
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return unicodedata.normalize("NFC", name)


def _why_unreadable(archive: Path) -> str:
    with suppress(OSError), archive.open("rb") as file:
        start = file.read(4)
        for signature, kind in _OTHER_ARCHIVES.items():
            if start.startswith(signature):
                return f"is a {kind} archive, not a zip"
    return "is not a zip file that can be opened"


def _misplaced(path: PureWindowsPath) -> str:
    if path.anchor or ".." in path.parts:
        return "it points outside the archive"
    return "it is nested too deeply" if len(path.parts) > MAX_DEPTH else ""


def _danger(entry: zipfile.ZipInfo, room: Room) -> str:
    """An entry that is safe takes its room, even if it then proves damaged."""
    if stat.S_ISLNK(entry.external_attr >> 16):
        return "it is a link"
    # zipfile never reads past the declared size, but only deflate is inflated in bounded steps.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return "it uses an unusual kind of compression"
    if entry.file_size > min(room.size, MAX_FILE_BYTES):
        return "it unpacks to too much"
    room.size -= entry.file_size
    return ""


def _extract(zipped: zipfile.ZipFile, entry: zipfile.ZipInfo, target: Path) -> str:
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with zipped.open(entry) as source, target.open("wb") as copy:
            copyfileobj(source, copy)
        saved = mktime((*entry.date_time, 0, 0, -1))
        utime(target, (saved, saved))
    except _DAMAGE as error:
        _raise_if_ours(error)
        return "it is damaged or encrypted"
    return ""


def _raise_if_ours(error: Exception) -> None:
    """A full disk is the grader's trouble, and must not cost the student marks."""
    if isinstance(error, OSError) and error.errno in (ENOSPC, EDQUOT):
        raise error
