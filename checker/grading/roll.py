"""Finds who handed in what: each `NAME.ipynb`, `NAME.py`, `NAME.zip` or `NAME/` is a student."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from os import fsencode
from os.path import realpath
from pathlib import Path

from checker.errors import UsageError
from checker.grading.archives import unpack
from checker.grading.assignment import Assignment
from checker.grading.deadline import Lateness
from checker.grading.identity import Identity, Origin
from checker.grading.results import GRADEBOOK_FILE
from checker.grading.seed import SEED_FILE
from checker.running.notebooks import Notebook, Unreadable, read_notebook

CODE_SUFFIX = re.compile(r"(\.ipynb( ?\(\d+\))?(\.ipynb|\.txt|\.json)?|\.py)$", re.IGNORECASE)
# What students hand in by mistake, in place of a notebook.
_OTHER_SUFFIX = re.compile(r"\.(zip|pdf|html?|docx?|rar|7z|tar|tar\.gz|tgz)$", re.IGNORECASE)
_CLUTTER = ("__MACOSX", "__pycache__", "node_modules", "site-packages", "Thumbs.db", "desktop.ini")


@dataclass(frozen=True)
class HandIn:
    student: str
    # Empty for a student on the roster who handed in nothing.
    paths: list[Path]
    identity: Identity = field(default_factory=Identity)
    lateness: Lateness = field(default_factory=Lateness)
    notes: list[str] = field(default_factory=list)
    needs_attention: bool = False


@dataclass
class Roll:
    hand_ins: list[HandIn] = field(default_factory=list)
    # Scripts in the class's own folder, by module name: ones that answer nothing, and the rest.
    helpers: dict[str, Path] = field(default_factory=dict)
    classmates: set[str] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)
    origin: Origin = field(default_factory=Origin)


@dataclass(frozen=True)
class Sheets:
    """The instructor's tables, as the command line names them."""

    roster: Path | None = None
    gradebook: Path | None = None
    times: Path | None = None
    column: str | None = None


def is_clutter(path: Path) -> bool:
    is_hidden = path.name.startswith(".") and not path.name.lower().endswith(".ipynb")
    return is_hidden or path.name.startswith(("._", ".~")) or path.name in _CLUTTER


def call_roll(
    source: Path, assignment: Assignment, sheets: Sheets, own_files: Sequence[Path], spare: Path
) -> Roll:
    """`own_files` are the grader's, if they lie in the folder. A zip is unpacked in `spare`."""
    if not source.exists():
        raise UsageError(f"There is no folder or file {source}.")
    roll = Roll()
    if source.is_file() and source.suffix.lower() == ".zip":
        source = _unpacked(source, spare, roll)
    folder = source if source.is_dir() else source.parent
    ours = {*map(realpath, own_files)}
    beside = [p for p in sorted(folder.iterdir()) if not is_clutter(p) and realpath(p) not in ours]
    handed_in = beside if source.is_dir() else [source.resolve()]
    _sort_scripts(roll, beside, handed_in, assignment.part_names)

    by_student: dict[str, list[Path]] = {}
    for path in handed_in:
        if path in roll.helpers.values():
            roll.notes.append(f"{path.name} is imported by a notebook, so it is not a student.")
        elif student := _student_of(path):
            by_student.setdefault(student, []).append(path)
        else:
            roll.notes.append(f"{path.name} is not a submission, and was left out.")
    if not by_student:
        raise UsageError(f"There are no submissions in {source}.")
    roll.notes += _doubts(by_student)
    roll.hand_ins = [
        HandIn(name, by_student[name]) for name in sorted(by_student, key=str.casefold)
    ]
    return roll


def _unpacked(archive: Path, folder: Path, roll: Roll) -> Path:
    folder.mkdir()
    try:
        roll.notes += unpack(archive, folder)
    except Unreadable as problem:
        raise UsageError(f"{archive} {problem}.") from None
    # Zipping a folder puts the whole class one level down.
    if len(contents := _hand_ins(folder)) == 1 and _may_hold_a_class(contents[0]):
        return contents[0]
    return folder


def _student_of(path: Path) -> str | None:
    name = path.name
    if path.is_dir():
        # Marks from an earlier run are no student's work.
        entries = {inner.name for inner in path.glob("*")}
        if {SEED_FILE, GRADEBOOK_FILE} <= entries and not any(map(CODE_SUFFIX.search, entries)):
            return None
    elif suffix := CODE_SUFFIX.search(name) or _OTHER_SUFFIX.search(name):
        # A printout is called `NAME.ipynb - Colab.pdf`.
        name = re.split(r"(?i)\.ipynb", name[: suffix.start()])[0] or name
    else:
        return None
    return unicodedata.normalize("NFC", fsencode(name).decode(errors="backslashreplace"))


def _hand_ins(folder: Path) -> list[Path]:
    return [path for path in folder.glob("*") if not is_clutter(path) and _student_of(path)]


def _may_hold_a_class(path: Path) -> bool:
    return len({_student_of(inner) for inner in _hand_ins(path)}) > 1


def _doubts(by_student: dict[str, list[Path]]) -> Iterator[str]:
    for student, paths in by_student.items():
        if (original := re.sub(r" ?\(\d+\)$", "", student)) != student and original in by_student:
            yield f"{student} and {original} are graded as two students."
        if len(by_student) == 1 and _may_hold_a_class(paths[0]):
            yield f"If {student} holds the whole class, grade that folder: here it is one student."


def _sort_scripts(
    roll: Roll, beside: list[Path], handed_in: list[Path], parts: Sequence[str]
) -> None:
    """A script that attempts a part is someone's answer, and is never lent to another student."""
    scripts = {path: _read(path) for path in beside if path.suffix == ".py"}
    for path, script in scripts.items():
        if script and not any(map(script.attempts, parts)):
            roll.helpers[path.stem] = path
        else:
            roll.classmates.add(path.stem)
    if roll.helpers:
        notebooks = (
            _read(path) for path in [*handed_in, *scripts] if CODE_SUFFIX.search(path.name)
        )
        imported = {module for book in notebooks if book for module in book.imported_modules()}
        roll.helpers = {name: path for name, path in roll.helpers.items() if name in imported}


def _read(path: Path) -> Notebook | None:
    with suppress(Unreadable):
        return read_notebook(path) if path.is_file() and not path.is_symlink() else None
    return None
