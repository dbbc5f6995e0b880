"""Unpacks a zip, refusing each entry that could do harm."""

import io
import stat
import unicodedata
import zipfile
import zlib
from contextlib import suppress
from dataclasses import dataclass
from errno import EDQUOT, ENOSPC
from os import fsencode, utime
from pathlib import Path, PurePath, PureWindowsPath
from shutil import copyfileobj
from time import mktime

from checker.running.limits import MEGABYTE
from checker.running.notebooks import MAX_FILE_BYTES, Unreadable

MAX_ENTRIES = 100_000
MAX_DEPTH = 50
MAX_NAME_BYTES = 255
# With the folder that it is copied to, a path must stay within macOS's 1,024.
_MAX_PATH_BYTES = 800
_MAX_INDEX_BYTES = 300 * MAX_ENTRIES
# An archive may unpack to this, or to so many times its own size, whichever is more.
_ALWAYS_ALLOWED_BYTES = 500 * MEGABYTE
_MAX_EXPANSION = 20
_DAMAGE = (
    *(OSError, EOFError, ValueError, OverflowError, RuntimeError),
    *(zipfile.BadZipFile, zlib.error),
)
_TOO_MANY = f"has more than {MAX_ENTRIES:,} entries"
_HAS_UTF8_NAME = 0x800
_OTHER_ARCHIVES = {b"Rar!": "rar", b"7z\xbc\xaf": "7z", b"\x1f\x8b": "gzip"}


@dataclass
class Room:
    """What may still be unpacked. Zips within zips share one, so nesting gains nothing."""

    size: int = _ALWAYS_ALLOWED_BYTES
    entries: int = MAX_ENTRIES
    folders: int = MAX_ENTRIES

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
        with _Guarded(io.FileIO(archive)) as file, zipfile.ZipFile(file) as zipped:
            room.entries -= len(entries := zipped.infolist())
            if room.entries < 0:
                raise Unreadable(_TOO_MANY)
            # The smallest take their room first, so that one student's bulk displaces nobody.
            dangers = {entry: _danger(entry, room) for entry in sorted(entries, key=_size_of)}
            folders: set[tuple[str, ...]] = set()
            for entry in entries:
                if (name := _name_of(entry)).endswith(("/", "\\")):
                    continue
                path = PureWindowsPath(name)  # It takes both kinds of slash.
                target = folder.joinpath(*path.parts)
                misplaced = _misplaced(path) or _crowded(path, folders, room)
                if reason := misplaced or dangers[entry] or _extract(zipped, entry, target):
                    sentence = f"{name[:_MAX_PATH_BYTES]} in {archive.name} was refused: {reason}."
                    refusals.append(Refusal(None if misplaced else target, sentence))
    except _DAMAGE as error:
        _raise_if_ours(error)
        raise Unreadable(_why_unreadable(archive)) from None
    return refusals


def names_in(archive: Path) -> list[str]:
    """Nothing, if it cannot be opened."""
    if not archive.is_file():  # Opening a pipe would wait for ever.
        return []
    with suppress(*_DAMAGE, Unreadable), _Guarded(io.FileIO(archive)) as file:
        entries = zipfile.ZipFile(file).infolist()[:MAX_ENTRIES]
        return [_name_of(entry).replace("\\", "/") for entry in entries]
    return []


def is_out_of_reach(name: PurePath) -> bool:
    """Whether a name within a submission is too deep or too long to be walked and copied."""
    return len(name.parts) > MAX_DEPTH or len(fsencode(name)) > _MAX_PATH_BYTES


class _Guarded(io.BufferedReader):
    """zipfile reads the index in one piece, and builds all its entries before any are counted."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size and size > _MAX_INDEX_BYTES:
            raise Unreadable(_TOO_MANY)
        return super().read(size)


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


def _crowded(path: PureWindowsPath, folders: set[tuple[str, ...]], room: Room) -> str:
    """An entry's name can imply many folders, and each takes a block of the disk."""
    new = {path.parts[:depth] for depth in range(1, len(path.parts))} - folders
    if len(new) > room.folders:
        return "there are too many folders"
    room.folders -= len(new)
    folders |= new
    return ""


def _size_of(entry: zipfile.ZipInfo) -> int:
    """Entries may share their packed bytes, and each then reads them all."""
    return max(entry.file_size, entry.compress_size)


def _danger(entry: zipfile.ZipInfo, room: Room) -> str:
    """An entry that is safe takes its room, even if it then proves damaged."""
    if stat.S_ISLNK(entry.external_attr >> 16):
        return "it is a link"
    # zipfile never reads past the declared size, but only deflate is inflated in bounded steps.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return "it uses an unusual kind of compression"
    if entry.file_size > MAX_FILE_BYTES or _size_of(entry) > room.size:
        return "it unpacks to too much"
    room.size -= _size_of(entry)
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
