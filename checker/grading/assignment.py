"""Reads `grading.yml`."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import yaml

from checker.errors import UsageError, did_you_mean
from checker.model.course import Exercise, Library, is_course
from checker.running.limits import Limits

MAX_CONFIG_BYTES = 1_000_000
_MAX_NUMBER = 1e6
_MIN_MEMORY_MB = 64


@dataclass(frozen=True)
class Item:
    exercise: Exercise
    part: str
    points: float


@dataclass(frozen=True)
class Assignment:
    path: Path
    title: str
    items: list[Item]
    limits: Limits
    library: Library

    @property
    def points(self) -> float:
        return total_of(item.points for item in self.items)


def total_of(points: Iterable[float]) -> float:
    """Thirds of ten points add up to ten."""
    return round(math.fsum(points), 9)


class _Mistake(Exception):
    def __init__(self, node: yaml.Node, text: str) -> None:
        super().__init__(f"line {node.start_mark.line + 1}: {text}")


def read_assignment(path: Path, courses: Sequence[Path] = ()) -> Assignment:
    """A course in the same folder as the file is used too."""
    library = Library([*courses, *filter(is_course, [path.parent])])
    try:
        if path.stat().st_size > MAX_CONFIG_BYTES:
            raise UsageError(f"{path} is far too large to be a grading.yml.")
        # Nodes keep every scalar as it was typed, so that 6.10 is never read as 6.1.
        document = yaml.compose(path.read_bytes(), yaml.BaseLoader)
        if document is None:
            raise UsageError(f"{path} is empty. It needs at least `exercises:`.")
        return _assignment(path, document, library)
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from None
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise UsageError(f"{path}{line}: this is not valid YAML: {error.problem}.") from None
    except yaml.YAMLError:
        raise UsageError(f"{path} is not UTF-8 text.") from None
    except RecursionError:
        raise UsageError(f"{path} is nested too deeply.") from None
    except _Mistake as mistake:
        raise UsageError(f"{path}, {mistake}") from None


def _assignment(path: Path, document: yaml.Node, library: Library) -> Assignment:
    top = _keys(document, "the file", ["title", "exercises", "limits"])
    if "exercises" not in top:
        raise _Mistake(document, "`exercises:` is missing.")
    items: list[Item] = []
    for key, value in _pairs(top["exercises"], "`exercises`", "prml-10.39: 10"):
        try:
            exercise = library.exercise(key.value)
        except UsageError as error:
            raise _Mistake(key, str(error)) from None
        for item in _items(exercise, value):
            if any(item.part == earlier.part for earlier in items):
                raise _Mistake(key, f"two exercises have a part called {item.part}.")
            items.append(item)
    title = _text(top["title"], "`title`") if "title" in top else ""
    return Assignment(path, title or "Assignment", items, _limits(top.get("limits")), library)


def _items(exercise: Exercise, node: yaml.Node) -> list[Item]:
    if isinstance(node, yaml.MappingNode):
        named = _keys(node, exercise.id, exercise.part_names)
        return [Item(exercise, name, _number(value, name)) for name, value in named.items()]
    share = _number(node, exercise.id) / len(exercise.part_names)
    return [Item(exercise, name, share) for name in exercise.part_names]


def _limits(node: yaml.Node | None) -> Limits:
    if node is None or not node.value:
        return Limits()
    given = _keys(node, "`limits`", [field.name for field in fields(Limits)])
    numbers = {name: _number(value, name) for name, value in given.items()}
    for name, number in numbers.items():
        if number <= 0:
            raise _Mistake(given[name], f"{name} must be more than 0.")
        if name == "memory_mb" and number < _MIN_MEMORY_MB:
            raise _Mistake(given[name], f"memory_mb must be at least {_MIN_MEMORY_MB}.")
    return Limits(**numbers)


def _pairs(node: yaml.Node, what: str, example: str) -> list[tuple[Any, yaml.Node]]:
    if not isinstance(node, yaml.MappingNode) or not node.value:
        raise _Mistake(node, f"{what} should hold lines such as `{example}`.")
    seen = set()
    for key, _ in node.value:
        if (name := _text(key, "a key").lower()) in seen:
            raise _Mistake(key, f"{key.value} is given twice.")
        seen.add(name)
    return list(node.value)


def _keys(node: yaml.Node, what: str, known: Sequence[str]) -> dict[str, yaml.Node]:
    spelled = {name.lower(): name for name in known}
    found = {}
    for key, value in _pairs(node, what, f"{known[0]}: …"):
        if (name := key.value.strip().lower()) not in spelled:
            hint = did_you_mean(name, known) or f" It can have {', '.join(known)}."
            raise _Mistake(key, f"{what} has no '{key.value}'.{hint}")
        found[spelled[name]] = value
    return found


def _text(node: yaml.Node, what: str) -> str:
    if not isinstance(node, yaml.ScalarNode):
        raise _Mistake(node, f"{what} should be a single value.")
    return str(node.value).strip()


def _number(node: yaml.Node, what: str) -> float:
    text = _text(node, f"the number for {what}")
    try:
        if 0 <= float(text) <= _MAX_NUMBER:
            return float(text)
    except ValueError:
        pass
    raise _Mistake(node, f"{what} needs a number from 0 to a million, such as 2.5, not '{text}'.")
