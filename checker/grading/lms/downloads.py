"""Opens a download, tells whose it is by its names, and sorts its files into students' work."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, tzinfo
from os.path import realpath
from pathlib import Path

from checker.errors import UsageError
from checker.grading.config.moments import BadMoment, day_comes_first, read_moment
from checker.grading.intake.archives import MAX_NAME_BYTES, Refusal, Room, names_in, unpack
from checker.grading.intake.folders import is_clutter, may_hold_a_class, student_of
from checker.grading.intake.identity import BLACKBOARD, BRIGHTSPACE, CANVAS, MOODLE
from checker.grading.lms import blackboard, brightspace, canvas, moodle
from checker.grading.lms.work import Attempt, Piece, Work
from checker.running.notebooks import Unreadable

# Canvas comes last, since its names are the least peculiar.
_READERS = {
    MOODLE: moodle.pieces_of,
    BLACKBOARD: blackboard.pieces_of,
    BRIGHTSPACE: brightspace.pieces_of,
    CANVAS: canvas.pieces_of,
}
# A download may come in parts, and may lie within folders or zips.
_MAX_PARTS = 20
_MAX_WRAPPINGS = 3
_MAX_SAMPLED = 500


@dataclass
class Download:
    lms: str = ""
    pieces: list[Piece] = field(default_factory=list)
    # The entries that no LMS named, and what lies beside them.
    plain: list[Path] = field(default_factory=list)
    beside: list[Path] = field(default_factory=list)
    refusals: list[Refusal] = field(default_factory=list)


def open_download(source: Path, own_files: Sequence[Path], spare: Path, is_plain: bool) -> Download:
    """`own_files` are the grader's, if they lie in the folder. Zips are unpacked in `spare`."""
    if not source.exists():
        raise UsageError(f"There is no folder or file {source}.")
    download = Download()
    ours = {*map(realpath, own_files)}
    our_names = {name for path in (*own_files, *map(Path, ours)) for name in path.parts}

    def is_ours(path: Path) -> bool:
        """A folder that holds only the assignment's data is no student either."""
        if path.name not in our_names:
            return False
        inside = [inner for inner in path.glob("*") if not is_clutter(inner)]
        return realpath(path) in ours or (bool(inside) and all(map(is_ours, inside)))

    def listed(folder: Path) -> list[Path]:
        if folder.is_file():
            folder = _unpacked(folder, spare, download)
        return [p for p in sorted(folder.iterdir()) if not is_clutter(p) and not is_ours(p)]

    is_zip = source.is_file() and source.suffix.lower() == ".zip"
    if source.is_dir() or is_zip:
        entries = download.beside = listed(source)
    else:
        entries, download.beside = [source.resolve()], listed(source.parent)
    for _ in range(0 if is_plain else 1 + _MAX_WRAPPINGS):
        download.lms, download.pieces = _recognised(entries)
        students = [path for path in entries if student_of(path)]
        if download.lms or len(students) > _MAX_PARTS:
            break
        wrappers = [*filter(_holds_a_download, students)]
        if not wrappers or 2 * len(wrappers) < len(students):
            # Zipping a folder puts the whole class one level down.
            if not (is_zip and len(students) == 1 and may_hold_a_class(students[0])):
                break
            wrappers, is_zip = students, False
        inner = [path for wrapper in wrappers for path in listed(wrapper)]
        entries = download.beside = [*(p for p in entries if p not in wrappers), *inner]
    named = {piece.path for piece in download.pieces}
    if download.lms == BRIGHTSPACE:
        named |= {path for path in entries if path.name.lower() == brightspace.INDEX}
    download.plain = [path for path in entries if path not in named]
    download.beside = [path for path in download.beside if path not in named]
    return download


def works_of(download: Download, zone: tzinfo | None) -> list[Work]:
    """`zone` is that of times which state none."""
    day_first = day_comes_first(text for piece in download.pieces for text in piece.times)
    owners: dict[str, dict[str, list[Piece]]] = {}
    for piece in sorted(download.pieces, key=lambda piece: piece.serial):
        owner = next(iter(piece.ids.values()), piece.key)
        owners.setdefault(owner, {}).setdefault(piece.attempt, []).append(piece)
    works = []
    for by_label in owners.values():
        attempts = [Attempt(each, _time(each[0], zone, day_first)) for each in by_label.values()]
        key = attempts[0].pieces[0].key
        if len(titles := {piece.assignment for each in attempts for piece in each.pieces}) > 1:
            raise UsageError(
                f"{key} has work for several assignments: {', '.join(sorted(titles))}. "
                "Grade each download by itself."
            )
        works.append(work := Work(key, attempts, download.lms))
        if all(attempt.time for attempt in attempts):
            attempts.sort(key=lambda each: _instant(each.time, zone))
        elif len(attempts) > 1 and download.lms == BRIGHTSPACE:
            work.flags.append("The attempts' times cannot be read, so their order is uncertain.")
    return works


def _recognised(entries: Sequence[Path]) -> tuple[str, list[Piece]]:
    for lms, pieces_of in _READERS.items():
        pieces = pieces_of(entries)
        if pieces and (
            lms != CANVAS or 2 * len(pieces) >= sum(map(bool, map(student_of, entries)))
        ):
            return lms, pieces
    return "", []


def _holds_a_download(path: Path, depth: int = 1) -> bool:
    if path.is_symlink():
        return False
    if path.is_dir():
        inside = [inner for inner in sorted(path.glob("*")) if not is_clutter(inner)]
        if len(inside) == 1 and depth < _MAX_WRAPPINGS and _holds_a_download(inside[0], depth + 1):
            return True
    elif path.suffix.lower() == ".zip":
        names = {name.split("/")[0] for name in names_in(path)}
        possible = sorted(name for name in names if len(name.encode()) <= MAX_NAME_BYTES)
        inside = [path / name for name in possible[:_MAX_SAMPLED] if not is_clutter(Path(name))]
    else:
        return False
    _, pieces = _recognised(inside)
    # One student's folder may well hold a file that still has the name an LMS gave it.
    return len({piece.key for piece in pieces}) > 1


def _unpacked(archive: Path, spare: Path, download: Download) -> Path:
    spare.mkdir(parents=True, exist_ok=True)
    (folder := spare / f"download-{len([*spare.iterdir()])}").mkdir()
    try:
        refusals = unpack(archive, folder, Room.for_class(archive))
    except Unreadable as problem:
        raise UsageError(f"{archive} {problem}.") from None
    for refusal in refusals:
        # An empty file stands in, so that its owner is flagged and not taken to be absent.
        if refusal.target:
            with suppress(OSError, ValueError):
                refusal.target.parent.mkdir(parents=True, exist_ok=True)
                refusal.target.write_bytes(b"")
    download.refusals += refusals
    return folder


def _time(piece: Piece, zone: tzinfo | None, day_first: bool | None) -> datetime | None:
    for text in piece.times:
        with suppress(BadMoment):
            return read_moment(text, zone, day_first)
    return None


def _instant(time: datetime | None, zone: tzinfo | None) -> float:
    return time.replace(tzinfo=time.tzinfo or zone or UTC).timestamp() if time else 0
