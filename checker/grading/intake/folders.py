"""In a plain folder, each `NAME.ipynb`, `NAME.py`, `NAME.zip` or `NAME/` is a student."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from checker.grading.book.results import GRADEBOOK_FILE
from checker.grading.intake.archives import is_out_of_reach
from checker.grading.lms.work import name_of
from checker.grading.seed import SEED_FILE
from checker.running.notebooks import Notebook, Unreadable, read_notebook

CODE_SUFFIX = re.compile(r"(\.ipynb( ?\(\d+\))?(\.ipynb|\.txt|\.json)?|\.py)$", re.IGNORECASE)
# What students hand in by mistake, in place of a notebook.
_OTHER_SUFFIX = re.compile(r"\.(zip|pdf|html?|docx?|rar|7z|tar|tar\.gz|tgz)$", re.IGNORECASE)
_CLUTTER = ("__MACOSX", "__pycache__", "node_modules", "site-packages", "Thumbs.db", "desktop.ini")


@dataclass
class Folder:
    students: dict[str, list[Path]] = field(default_factory=dict)
    # Its scripts, by module name: ones that answer nothing, and the rest.
    helpers: dict[str, Path] = field(default_factory=dict)
    classmates: set[str] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)


def is_clutter(path: Path) -> bool:
    is_hidden = path.name.startswith(".") and not path.name.lower().endswith(".ipynb")
    return is_hidden or path.name.startswith(("._", ".~", "~$")) or path.name in _CLUTTER


def files_under(top: Path) -> Iterator[tuple[str, Path]]:
    """Each by its relative name, without clutter and virtual environments."""
    if top.is_symlink() or not top.is_dir():
        yield top.name, top
        return
    for folder, folders, names in os.walk(top):
        here = Path(folder).relative_to(top)
        if "pyvenv.cfg" in names or is_out_of_reach(here):
            folders.clear()
        folders[:] = sorted(name for name in folders if not is_clutter(Path(name)))
        for name in (here / name for name in sorted(names)):
            if not is_clutter(name) and not is_out_of_reach(name):
                yield name.as_posix(), top / name


def read_folder(handed_in: list[Path], beside: list[Path], parts: Sequence[str]) -> Folder:
    folder = Folder()
    _sort_scripts(folder, beside, handed_in, parts)
    for path in handed_in:
        if path in folder.helpers.values():
            folder.notes.append(f"{path.name} is imported by a notebook, so it is not a student.")
        elif student := student_of(path):
            folder.students.setdefault(student, []).append(path)
        else:
            folder.notes.append(f"{path.name} is not a submission, and was left out.")
    folder.notes += _doubts(folder.students)
    return folder


def student_of(path: Path) -> str | None:
    name = name_of(path)
    if path.is_dir():
        # Marks from an earlier run are no student's work.
        entries = {inner.name for inner in path.glob("*")}
        is_ours = SEED_FILE in entries and entries & {GRADEBOOK_FILE, "results.json"}
        if is_ours and not any(map(CODE_SUFFIX.search, entries)):
            return None
    elif suffix := CODE_SUFFIX.search(name) or _OTHER_SUFFIX.search(name):
        # A printout is called `NAME.ipynb - Colab.pdf`.
        name = re.split(r"(?i)\.ipynb", name[: suffix.start()])[0] or name
    else:
        return None
    return name


def may_hold_a_class(path: Path) -> bool:
    inside = {student_of(inner) for inner in path.glob("*") if not is_clutter(inner)}
    return len(inside - {None}) > 1


def code_in(path: Path) -> Notebook | None:
    with suppress(Unreadable):
        return read_notebook(path) if path.is_file() and not path.is_symlink() else None
    return None


def _doubts(by_student: dict[str, list[Path]]) -> Iterator[str]:
    for student, paths in by_student.items():
        if (original := re.sub(r" ?\(\d+\)$", "", student)) != student and original in by_student:
            yield f"{student} and {original} are graded as two students."
        if len(by_student) == 1 and may_hold_a_class(paths[0]):
            yield f"If {student} holds the whole class, grade that folder: here it is one student."


def _sort_scripts(
    folder: Folder, beside: list[Path], handed_in: list[Path], parts: Sequence[str]
) -> None:
    """A script that attempts a part is someone's answer, and is never lent to another student."""
    scripts = {path: code_in(path) for path in beside if path.suffix == ".py"}
    idle = {}
    for path, script in scripts.items():
        if script and not any(map(script.attempts, parts)):
            idle[path.stem] = path
        else:
            folder.classmates.add(path.stem)
    for path in [*handed_in, *scripts]:
        if len(folder.helpers) < len(idle) and CODE_SUFFIX.search(path.name):
            imported = book.imported_modules() if (book := code_in(path)) else set()
            folder.helpers |= {name: idle[name] for name in sorted(imported & idle.keys())}
