"""Chooses, from what one student handed in, the notebook to grade and the files to go with it."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path, PurePosixPath

from checker.grading.intake.archives import Room, is_out_of_reach, unpack
from checker.grading.intake.folders import CODE_SUFFIX, is_clutter
from checker.grading.intake.roll import HandIn, Roll
from checker.grading.lms.work import fitted, name_of
from checker.running.limits import MEGABYTE
from checker.running.notebooks import Notebook, Unreadable, read_notebook
from checker.running.student import Program

MAX_FILES = 2_000
MAX_COPIED_BYTES = 200 * MEGABYTE
_MAX_NOTES = 100
_MAX_CANDIDATES = 200
MAX_ZIPS = 200
MAX_ZIP_DEPTH = 5
_CLOSED_ARCHIVE = re.compile(r"\.(rar|7z|tar|tar\.gz|tgz)$", re.IGNORECASE)


@dataclass
class Submission:
    """Without a `program` it is unreadable, and the notes say why."""

    program: Program | None = None
    file: str = ""
    notes: list[str] = field(default_factory=list)
    needs_attention: bool = False
    # All that was handed in, by its name within the submission.
    files: dict[str, Path] = field(default_factory=dict)

    def flag(self, note: str) -> None:
        self.notes += [note] * (len(self.notes) < _MAX_NOTES)
        self.needs_attention = True


def open_submission(hand_in: HandIn, roll: Roll, parts: Sequence[str], spare: Path) -> Submission:
    """Zips are unpacked under `spare`, which need not exist yet."""
    submission = Submission()
    files = dict(_Unpacker(submission, spare).files(hand_in))
    submission.files = dict(files)
    notebooks = _readable(files, submission)
    if not notebooks:
        for kind in filter(None, map(_CLOSED_ARCHIVE.search, files)):
            submission.flag(f"{kind.string} is a {kind[1].lower()} archive. Only zips are opened.")
        if parts and not submission.notes:
            found = f", only {', '.join(islice(files, 5))}" if files else ""
            submission.flag(f"No notebook was handed in{found}.")
        return submission
    name = submission.file = _choose(notebooks, files, parts, submission)
    notebook = notebooks[name]
    del files[name]
    if not any(path.is_dir() for path in hand_in.paths):
        files |= {f"{module}.py": path for module, path in roll.helpers.items()}
        for module in sorted(notebook.imported_modules() & roll.classmates - {hand_in.student}):
            submission.flag(
                f"It imports {module}.py, which counts as another student's submission. If that "
                "is this student's helper, put both files in a folder of their own."
            )
    folder = Path(name).parent
    submission.program = Program(notebook, _within_limits(files, submission), folder)
    return submission


class _Unpacker:
    """Opens one submission's zips, and the zips within them, under one set of limits."""

    def __init__(self, submission: Submission, spare: Path) -> None:
        self._submission = submission
        self._spare = spare
        self._room = Room()
        self._opened = 0

    def files(self, hand_in: HandIn) -> Iterator[tuple[str, Path]]:
        """Each regular file, under its name within the submission."""
        for path in hand_in.paths:
            if path.suffix.lower() == ".zip" and path.is_file() and not path.is_symlink():
                yield from self._inside(path, path.name, PurePosixPath(), 1)
            else:
                name = "" if path.is_dir() else fitted(name_of(path))
                yield from self._under(path, PurePosixPath(name), 0)

    def _under(self, path: Path, name: PurePosixPath, depth: int) -> Iterator[tuple[str, Path]]:
        for inner, file in _walk(path, name, self._submission):
            yield str(inner), file
            if inner.suffix.lower() == ".zip":
                yield from self._inside(file, str(inner), inner.with_suffix(""), depth + 1)

    def _inside(
        self, archive: Path, shown: str, name: PurePosixPath, depth: int
    ) -> Iterator[tuple[str, Path]]:
        self._opened += 1
        if depth > MAX_ZIP_DEPTH or self._opened > MAX_ZIPS:
            limits = f"{MAX_ZIPS} zips are opened, at most {MAX_ZIP_DEPTH} within each other"
            if not any(limits in note for note in self._submission.notes):
                self._submission.flag(f"{shown} was left packed: only {limits}.")
            return
        folder = self._spare / str(self._opened)
        try:
            for refusal in unpack(archive, folder, self._room)[:20]:
                self._submission.flag(refusal.sentence)
        except Unreadable as problem:
            self._submission.flag(f"{shown} {problem}.")
        yield from self._under(folder, name, depth)


def _walk(
    path: Path, name: PurePosixPath, submission: Submission
) -> Iterator[tuple[PurePosixPath, Path]]:
    try:
        if is_out_of_reach(name):
            submission.flag(f"{name} was left out: it lies too deep, or its path is too long.")
        elif path.is_symlink():
            submission.flag(f"{name if name.name else path.name} is a link, and was not followed.")
        elif path.is_file():
            yield name, path
        elif path.is_dir() and not (path / "pyvenv.cfg").exists():
            for inner in sorted(path.iterdir()):
                if not is_clutter(inner):
                    yield from _walk(inner, name / fitted(name_of(inner)), submission)
    except OSError as error:
        submission.flag(f"{path.name} cannot be opened: {error.strerror}.")


def _readable(files: dict[str, Path], submission: Submission) -> dict[str, Notebook]:
    names = [name for name in files if CODE_SUFFIX.search(name)]
    names.sort(key=lambda name: (name.lower().endswith(".py"), name.count("/")))
    notebooks = {}
    for name in names[:_MAX_CANDIDATES]:
        try:
            notebooks[name] = read_notebook(files[name])
        except Unreadable as problem:
            if Path(name).name != "__init__.py":
                submission.flag(f"{name} {problem}.")
    return notebooks


def _choose(
    notebooks: dict[str, Notebook],
    files: dict[str, Path],
    parts: Sequence[str],
    submission: Submission,
) -> str:
    imports = {
        name: {word for module in notebook.imported_modules() for word in module.split(".")}
        for name, notebook in notebooks.items()
    }
    scripts = {name: Path(name).stem for name, book in notebooks.items() if book.is_script}

    def helpers(name: str) -> list[str]:
        return [
            other for other, module in scripts.items() if module in imports[name] and other != name
        ]

    def attempted(name: str) -> int:
        together = [notebooks[each] for each in (name, *helpers(name))]
        return sum(any(notebook.attempts(part) for notebook in together) for part in parts)

    # A script that a notebook imports is a helper; one that only a script imports may be either.
    lent = {script for name in notebooks if name not in scripts for script in helpers(name)}
    candidates = [name for name in notebooks if name not in lent]
    if len(candidates) == 1:
        return candidates[0]
    ranks = {n: (attempted(n), n not in scripts, files[n].stat().st_mtime) for n in candidates}
    # Browsers number later downloads, so the longer name is the likelier to be the later.
    best, second, *_ = ranked = sorted(ranks, key=lambda n: (ranks[n], len(n), n), reverse=True)
    reasons = ("it attempts the most parts", "it is a notebook", "it was saved last")
    deciding = [r for r, a, b in zip(reasons, ranks[best], ranks[second], strict=True) if a != b]
    reason = deciding[0] if deciding else "its name sorts last"
    submission.notes.append(f"{best} was graded, not {', '.join(ranked[1:6])}: {reason}.")
    if ranks[best][:2] == ranks[second][:2] and notebooks[best].code != notebooks[second].code:
        submission.needs_attention = True
    return best


def _within_limits(files: dict[str, Path], submission: Submission) -> dict[str, Path]:
    """Scripts first, then the smallest files, as many as fit."""
    sizes = {name: path.stat().st_size for name, path in files.items() if os.access(path, os.R_OK)}
    kept, room = {}, MAX_COPIED_BYTES
    for name in sorted(sizes, key=lambda name: (not name.endswith(".py"), sizes[name]))[:MAX_FILES]:
        # Two hand-ins under one name may use a name for both a file and a folder.
        if sizes[name] <= room and not any(str(p) in sizes for p in PurePosixPath(name).parents):
            kept[name], room = files[name], room - sizes[name]
    if left_out := [name for name in files if name not in kept]:
        submission.flag(
            f"{len(left_out)} files were too large or too many to use, such as {left_out[0]}."
        )
    return kept
