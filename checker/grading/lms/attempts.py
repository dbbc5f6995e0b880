"""Chooses which attempt counts, and lays its files out under the names that the student gave."""

import filecmp
import os
import re
import shutil
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from checker.grading.config.moments import shown
from checker.grading.intake.archives import is_out_of_reach, names_in
from checker.grading.intake.folders import CODE_SUFFIX, code_in, files_under, is_clutter
from checker.grading.lms.work import Attempt, fitted, name_of
from checker.running.notebooks import Notebook

_ARCHIVE = re.compile(r"\.(zip|rar|7z|tar|tgz|gz)$", re.IGNORECASE)
# Canvas numbers a file that is handed in again, and a browser one that is downloaded again.
_NUMBERED = re.compile(r"(?:-\d{1,2}| ?\(\d{1,2}\))+(?=\.\w+$)")


@dataclass
class Choice:
    # The attempt whose time counts.
    attempt: Attempt
    files: dict[str, Path] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    needs_attention: bool = False

    def flag(self, note: str) -> None:
        self.notes.append(note)
        self.needs_attention = True


def choose(
    attempts: list[Attempt],
    parts: Sequence[str],
    cost: Callable[[Attempt], float],
    is_barred: Callable[[Attempt], bool],
) -> Choice:
    """The last that holds an answer counts. Files handed in by themselves are added to it."""
    choice = Choice(attempts[-1])
    files = [_files_of(attempt, choice) for attempt in attempts]
    if len(attempts) == 1:
        choice.files = _unnumbered(files[0])
        return choice
    answers = [n for n in range(len(attempts)) if _is_answer(files[n], files[:n], parts)]
    allowed = [n for n in answers if not is_barred(attempts[n])]
    counted = (allowed or answers or [len(attempts) - 1])[-1]
    choice.attempt, choice.files = attempts[counted], dict(files[counted])

    def label(n: int) -> str:
        time = attempts[n].time
        return f"{n + 1} of {len(attempts)}{f' ({shown(time)})' if time else ''}"

    if counted == len(attempts) - 1:
        choice.notes.append(f"Attempt {label(counted)} counts: it is the last.")
    elif answers[-1] != counted:
        choice.flag(f"Attempt {label(counted)} counts: a later one came too late.")
    else:
        choice.flag(f"Attempt {label(counted)} counts: no later one has a notebook that opens.")
    imported = _imports(files[counted])
    for n in [*range(counted + 1, len(attempts)), *reversed(range(counted))]:
        if n > counted and allowed and is_barred(attempts[n]):
            continue
        added = {
            name: path
            for name, path in files[n].items()
            if _is_addition(name, imported) and (n > counted or name not in choice.files)
        }
        choice.files |= added
        if added:
            choice.notes.append(f"From attempt {label(n)} come {', '.join(added)}.")
        if n > counted and any(map(CODE_SUFFIX.search, added)):
            choice.attempt = attempts[n]
        elif added and cost(attempts[n]) > cost(choice.attempt):
            choice.flag("Those came late, and nothing is deducted for them.")
    if cheaper := [n for n in answers if cost(attempts[n]) < cost(choice.attempt)]:
        choice.flag(f"Attempt {label(cheaper[-1])} would lose less for lateness.")
    answered = _answered(choice.files, parts)
    if fuller := [n for n in answers if n < counted and _answered(files[n], parts) > answered >= 0]:
        choice.flag(f"Attempt {label(fuller[-1])} answers more parts.")
    choice.files = _unnumbered(choice.files)
    return choice


def lay_out(files: dict[str, Path], folder: Path) -> None:
    folder.mkdir(parents=True)
    for name, path in files.items():
        _copy(path, folder, Path(fitted(name)))


def _copy(path: Path, folder: Path, name: Path) -> None:
    """A folder that is closed or out of reach is reported when the submission is opened."""
    if path.is_symlink() or not path.is_dir():
        _share(path, folder / name)
    elif not os.access(path, os.R_OK | os.X_OK):
        (folder / name).mkdir(mode=0)
    else:
        (folder / name).mkdir()
        for inner in () if is_out_of_reach(name) else path.iterdir():
            _copy(inner, folder, name / inner.name)


def _share(path: Path, target: Path) -> None:
    try:
        os.link(path, target, follow_symlinks=False)
    except OSError:  # They lie on two disks, or the file is another user's.
        try:
            shutil.copy2(path, target, follow_symlinks=False)
        except (PermissionError, shutil.SpecialFileError):
            target.touch(mode=0)  # It is as closed as the original, and reported so.


def _files_of(attempt: Attempt, choice: Choice) -> dict[str, Path]:
    files: dict[str, Path] = {}
    for piece in attempt.pieces:
        if piece.path.is_symlink() or piece.file:
            named = {piece.file or piece.path.name: piece.path}
        else:
            named = {name_of(path): path for path in sorted(piece.path.glob("*"))}
        for name, path in named.items():
            if is_clutter(Path(name)) or name in (".", ".."):
                continue
            if name in files and not _are_same(files[name], path):
                choice.flag(f"There are two files called {name}. The one that sorts last counts.")
            files[name] = path
    return files


def _are_same(one: Path, other: Path) -> bool:
    with suppress(OSError):
        return filecmp.cmp(one, other, shallow=False)
    return False


def _is_answer(
    files: dict[str, Path], earlier: list[dict[str, Path]], parts: Sequence[str]
) -> bool:
    """A script that an earlier notebook imports is only a new version of its helper."""
    for name, path in files.items():
        if path.is_dir():
            inside = [inner for inner, _ in files_under(path)]
        else:
            inside = names_in(path) if name.lower().endswith(".zip") else []
        if any(CODE_SUFFIX.search(inner) or inner.lower().endswith(".zip") for inner in inside):
            return True
    return any(
        not book.is_script
        or (
            any(map(book.attempts, parts))
            and not any(Path(name).stem in _imports(each) for each in earlier)
        )
        for name, book in _code(files).items()
    )


def _is_addition(name: str, imported: set[str]) -> bool:
    """Another attempt's notebook or archive would compete with the one that counts."""
    if name.lower().endswith(".py") or "." not in name:
        return Path(name).stem in imported
    return not CODE_SUFFIX.search(name) and not _ARCHIVE.search(name)


def _code(files: dict[str, Path]) -> dict[str, Notebook]:
    books = {name: code_in(path) for name, path in files.items() if CODE_SUFFIX.search(name)}
    return {name: book for name, book in books.items() if book}


def _answered(files: dict[str, Path], parts: Sequence[str]) -> int:
    """How many parts are attempted, or -1 if all the code is packed away."""
    books = _code(files).values()
    return sum(any(book.attempts(part) for book in books) for part in parts) if books else -1


def _imports(files: dict[str, Path]) -> set[str]:
    return {module for book in _code(files).values() for module in book.imported_modules()}


def _unnumbered(files: dict[str, Path]) -> dict[str, Path]:
    """`helper-1.py` becomes `helper.py`, unless that is taken or the code names it as it is."""
    plain = {name: _NUMBERED.sub("", name) for name in files}
    uses = Counter(plain.values())
    renamed = {
        name: new
        for name, new in plain.items()
        if new != name and uses[new] == 1 and new[0] != "." and ".ipynb" not in name.lower()
    }
    books = _code(files).values() if any(not name.endswith(".py") for name in renamed) else ()
    source = "\n".join(cell.source for book in books for cell in book.code)
    return {n if n in source else renamed.get(n, n): path for n, path in files.items()}
