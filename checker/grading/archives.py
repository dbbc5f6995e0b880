"""Unpacks a zip, refusing each entry that could do harm."""

import stat
import zipfile
import zlib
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


def unpack(archive: Path, folder: Path) -> list[str]:
    """Unpack into `folder`, and give a sentence for each entry that was refused."""
    refusals = []
    try:
        room = max(_ALWAYS_ALLOWED_BYTES, _MAX_EXPANSION * archive.stat().st_size)
        with zipfile.ZipFile(archive) as zipped:
            if len(entries := zipped.infolist()) > MAX_ENTRIES:
                raise Unreadable(f"has more than {MAX_ENTRIES:,} entries")
            for entry in (entry for entry in entries if not entry.is_dir()):
                if reason := _danger(entry, room) or _extract(zipped, entry, folder):
                    refusals.append(f"{entry.filename} in {archive.name} was refused: {reason}.")
                else:
                    room -= entry.file_size
    except _DAMAGE:
        raise Unreadable("is not a zip file that can be opened") from None
    return refusals


def _danger(entry: zipfile.ZipInfo, room: int) -> str:
    path = PureWindowsPath(entry.filename)  # It takes both kinds of slash.
    if path.anchor or ".." in path.parts:
        return "it points outside the archive"
    if stat.S_ISLNK(entry.external_attr >> 16):
        return "it is a link"
    if len(path.parts) > MAX_DEPTH:
        return "it is nested too deeply"
    # zipfile never reads past the declared size, but only deflate is inflated in bounded steps.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return "it uses an unusual kind of compression"
    return "it unpacks to too much" if entry.file_size > min(room, MAX_FILE_BYTES) else ""


def _extract(zipped: zipfile.ZipFile, entry: zipfile.ZipInfo, folder: Path) -> str:
    target = folder.joinpath(*PureWindowsPath(entry.filename).parts)
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with zipped.open(entry) as source, target.open("wb") as copy:
            copyfileobj(source, copy)
        saved = mktime((*entry.date_time, 0, 0, -1))
        utime(target, (saved, saved))
    except _DAMAGE:
        return "it is damaged or encrypted"
    return ""
