"""Hashes of all that a mark depends on, so that a regrade knows what has changed."""

import ast
import hashlib
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from checker.grading.config.assignment import Assignment
from checker.grading.intake.folders import CODE_SUFFIX, files_under, is_clutter
from checker.grading.intake.roll import HandIn, Roll
from checker.model.course import Exercise
from checker.running.notebooks import MAX_FILE_BYTES

_PACKAGE = Path(__file__).resolve().parents[1]
_MAX_FILES = 50_000


def digest(*values: object) -> str:
    return hashlib.sha256(ascii(values).encode()).hexdigest()


def of_hand_in(hand_in: HandIn, roll: Roll) -> str:
    found = enumerate(pair for path in hand_in.paths for pair in files_under(path))
    files = [pair for n, pair in found if n < _MAX_FILES or CODE_SUFFIX.search(pair[0])]
    # Of two notebooks, the one saved last may count. The times themselves change with each copy.
    code = [(path.lstat().st_mtime, name) for name, path in files if CODE_SUFFIX.search(name)]
    order = [name for _, name in sorted(code)]
    return digest(_contents(files), order, _contents(roll.helpers.items()))


def of_exercise(exercise: Exercise) -> str:
    """Its two files, the course's modules that they import, and the data that lies beside them."""
    modules: set[Path] = set()
    waiting = [exercise.path, exercise.reference_path]
    while waiting:
        if (path := waiting.pop()) not in modules and path.is_file():
            modules.add(path)
            waiting += _imported(exercise.root, path)
    folders = {path.parent for path in modules}
    beside = (path for folder in folders for _, path in files_under(folder) if path.suffix != ".py")
    named = ((path.relative_to(exercise.root).as_posix(), path) for path in {*modules, *beside})
    return digest(_contents((name, path.resolve()) for name, path in named))


def of_settings(assignment: Assignment, *options: object) -> str:
    """Installing a package that students import counts as a change too."""
    folders = (Path(folder) for folder in sys.path if folder)
    packages = sorted({info.name for folder in folders for info in folder.glob("*.dist-info")})
    data = sorted((name, _of_file(path)) for name, path in assignment.data.items())
    return digest(assignment.limits, data, options, of_engine(), sys.version_info[:2], packages)


@cache
def of_engine() -> str:
    folders = (folder for folder in _PACKAGE.iterdir() if folder.name != "bundled")
    files = (pair for folder in folders if not is_clutter(folder) for pair in files_under(folder))
    return digest(sorted(text for _, text in _contents(files)))


def _contents(files: Iterable[tuple[str, Path]]) -> list[tuple[str, str]]:
    def of(path: Path) -> str:
        try:
            is_used = not path.is_symlink() and path.is_file()
            size = path.lstat().st_size
            return _of_file(path) if is_used and size <= 10 * MAX_FILE_BYTES else "not read"
        except OSError as error:
            return str(error.strerror)

    return sorted((name, of(path)) for name, path in files)


def _of_file(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _imported(root: Path, path: Path) -> Iterator[Path]:
    """Every file that an import might name. Most do not exist."""
    try:
        tree = ast.parse(path.read_bytes())
    except (SyntaxError, ValueError):
        return  # Loading the course reports it.
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            level, package = getattr(node, "level", 0), getattr(node, "module", None) or ""
            base = path.parents[level - 1] if level else root
            for alias in node.names:
                words = f"{package}.{alias.name}".strip(".*").split(".")
                is_in_course = level or words[0] in ("exercises", "reference")
                for count in range(1, len(words) + 1) if is_in_course else ():
                    module = base.joinpath(*words[:count])
                    yield from (module.parent / f"{module.name}.py", module / "__init__.py")
