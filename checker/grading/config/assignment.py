"""Reads `grading.yml`."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path, PureWindowsPath

import yaml

from checker.errors import UsageError, did_you_mean
from checker.grading.config import deadline, sheets
from checker.grading.config.items import read_items
from checker.grading.config.nodes import (
    Mistake,
    document_in,
    entries_of,
    keys_of,
    number_of,
    text_of,
)
from checker.grading.config.scheme import Item, Kind, Scheme
from checker.model.course import Exercise, Library, is_course
from checker.running.limits import MEGABYTE, Limits

MAX_CONFIG_BYTES = 1_000_000
MAX_DATA_FILES = 2_000
MAX_DATA_BYTES = 1_000 * MEGABYTE
_MIN_MEMORY_MB = 64
_SECRET_FILES = ("seed.txt", "gradebook.sqlite", "autograder.zip")
_KEYS = (
    "title",
    "exercises",
    "bonus",
    "manual",
    "data",
    "starter",
    "limits",
    *deadline.KEYS,
    *sheets.KEYS,
)


@dataclass(frozen=True)
class Assignment:
    path: Path
    scheme: Scheme
    limits: Limits
    library: Library
    # The files that notebooks find beside them, by their relative names.
    data: dict[str, Path]
    deadline: deadline.Deadline | None
    sheets: sheets.Sheets
    # Parts that are handed out solved.
    starter: list[str]

    @property
    def part_names(self) -> list[str]:
        return [item.name for item in self.scheme.of_kind(Kind.PART)]

    def exercise_of(self, item: Item) -> Exercise:
        return self.library.exercise(item.exercise)


def read_assignment(path: Path, courses: Sequence[Path] = ()) -> Assignment:
    """A course in the same folder as the file is used too."""
    library = Library([*courses, *filter(is_course, [path.parent])])
    try:
        if path.stat().st_size > MAX_CONFIG_BYTES:
            raise UsageError(f"{path} is far too large to be a grading.yml.")
        document = document_in(path)
        if document is None:
            raise UsageError(f"{path} is empty. It needs at least `exercises:`.")
        return _assignment(path, document, library)
    except OSError as error:
        raise UsageError(f"Cannot read {error.filename or path}: {error.strerror}.") from None
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        problem = "indent with spaces, not tabs" if "'\\t'" in str(error.problem) else error.problem
        raise UsageError(f"{path}{line}: this is not valid YAML: {problem}.") from None
    except yaml.YAMLError:
        raise UsageError(f"{path} is not UTF-8 text. Save it as that.") from None
    except RecursionError:
        raise UsageError(f"{path} is nested too deeply.") from None
    except Mistake as mistake:
        raise UsageError(f"{path}, {mistake}") from None


def _assignment(path: Path, document: yaml.Node, library: Library) -> Assignment:
    top = keys_of(document, "the file", _KEYS)
    if "exercises" not in top:
        raise Mistake(document, "`exercises:` is missing.")
    given = {key: node for key, node in top.items() if node.value or key == "exercises"}
    title = text_of(given["title"], "`title`") if "title" in given else "Assignment"
    scheme = Scheme(title, read_items(given, library))
    return Assignment(
        path,
        scheme,
        _limits(given["limits"]) if "limits" in given else Limits(),
        library,
        _data(given["data"], path, library) if "data" in given else {},
        deadline.read_deadline(given, path.parent),
        sheets.read_sheets(given, path.parent),
        _starter(given["starter"], scheme, library) if "starter" in given else [],
    )


def _starter(node: yaml.Node, scheme: Scheme, library: Library) -> list[str]:
    names = []
    for entry in entries_of(node):
        if (name := text_of(entry, "a part")) not in library.by_part:
            raise Mistake(entry, f"there is no part '{name}'.{did_you_mean(name, library.by_part)}")
        if any(item.name == name for item in scheme.items):
            raise Mistake(entry, f"{name} earns points, so it cannot be handed out solved.")
        names.append(name)
    return list(dict.fromkeys(names))


def _limits(node: yaml.Node) -> Limits:
    given = keys_of(node, "`limits`", [field.name for field in fields(Limits)])
    numbers = {name: number_of(value, name) for name, value in given.items()}
    for name, number in numbers.items():
        if number <= 0:
            raise Mistake(given[name], f"{name} must be more than 0.")
        if name == "memory_mb" and number < _MIN_MEMORY_MB:
            raise Mistake(given[name], f"memory_mb must be at least {_MIN_MEMORY_MB}.")
    return Limits(**numbers)


def _data(node: yaml.Node, config: Path, library: Library) -> dict[str, Path]:
    files: dict[str, Path] = {}
    for entry in entries_of(node):
        typed = PureWindowsPath(text_of(entry, "a data file"))  # It takes both kinds of slash.
        if typed.anchor or ".." in typed.parts or not typed.parts:
            raise Mistake(entry, f"data must be a file or a folder beside {config.name}.")
        found = _files_named(config.parent, typed.as_posix())
        if not found:
            raise Mistake(entry, f"there is no data file {config.parent / typed.as_posix()}.")
        if secret := next((file for file in found if _is_secret(file, library)), None):
            raise Mistake(entry, f"{secret} is secret, and students can read their data.")
        files |= {file.relative_to(config.parent).as_posix(): file for file in found}
    size = sum(file.stat().st_size for file in files.values())
    if len(files) > MAX_DATA_FILES or size > MAX_DATA_BYTES:
        most = f"{MAX_DATA_FILES:,} files and {MAX_DATA_BYTES // MEGABYTE:,} MB"
        raise Mistake(node, f"the data may hold at most {most}.")
    return files


def _files_named(folder: Path, pattern: str) -> list[Path]:
    is_literal = (folder / pattern).exists()
    named = [folder / pattern] if is_literal else folder.glob(pattern.replace("**", "*"))
    inside = (file for path in named for file in (path, *path.rglob("[!.]*")))
    return sorted(file for file in inside if file.is_file())


def _is_secret(file: Path, library: Library) -> bool:
    course = (root / side for root in library.roots for side in ("exercises", "reference"))
    is_ours = file.suffix == ".seed" or file.name in _SECRET_FILES
    return is_ours or any(map(file.resolve().is_relative_to, course))
