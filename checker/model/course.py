"""Finds exercises by id and parts by name, and imports only those that are used."""

import inspect
import os
import re
import traceback
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from types import ModuleType

from checker.errors import CourseError, UsageError, did_you_mean
from checker.model.contest import Contest, Split
from checker.model.contest_files import rules_of
from checker.model.mounting import import_from_course
from checker.model.part import Part

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the course inside the package; in a checkout it lies beside it.
BUNDLED = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent

_PART = re.compile(r"^@part\b.*?^def (\w+)", re.MULTILINE | re.DOTALL)
_CONTEST = re.compile(r"^@contest\b.*?^def (\w+)", re.MULTILINE | re.DOTALL)
_FIRST_DECLARATION = re.compile(r"^@(?:part|contest)\b", re.MULTILINE)
_TITLE = re.compile(r'^r?"""\s*(.*?)\.?(?:"""|$)', re.MULTILINE)
_ERRATUM = "Erratum: "
_NUMBERED = re.compile(r"(.+)/ch(\d+)/ex(\d+)(?:_\w+)?")


@dataclass(frozen=True)
class Exercise:
    """One file of `exercises/`. It is imported when its parts are first asked for."""

    id: str
    title: str
    part_names: tuple[str, ...]
    root: Path
    path: Path
    contest_names: tuple[str, ...] = ()

    @property
    def reference_path(self) -> Path:
        return self.root / "reference" / self.path.relative_to(self.root / "exercises")

    @cached_property
    def _module(self) -> ModuleType:
        return self._import(self.path)

    @property
    def statement(self) -> str:
        """The file's docstring, after the title, and then the rules of any contests."""
        common = (inspect.getdoc(self._module) or "").partition("\n")[2]
        return "\n\n".join([common, *rules_of(self.contests)]).strip()

    @property
    def errata(self) -> list[str]:
        """The statement's paragraphs that warn of an error in the exercise's source."""
        paragraphs = (" ".join(text.split()) for text in self.statement.split("\n\n"))
        return [text.removeprefix(_ERRATUM) for text in paragraphs if text.startswith(_ERRATUM)]

    @property
    def parts(self) -> list[Part]:
        """The parts as a student is given them."""
        return self._declared(self.part_names, Part)

    @property
    def contests(self) -> list[Contest]:
        return self._declared(self.contest_names, Contest)

    def _declared[Declared: (Part, Contest)](
        self, names: Iterable[str], kind: type[Declared]
    ) -> list[Declared]:
        found = [getattr(self._module, name, None) for name in names]
        if not all(isinstance(each, kind) for each in found):
            what = kind.__name__.lower()
            raise CourseError(f"{self.path}: the name of a {what} is reused for something else.")
        return [each for each in found if each]

    def solved_parts(self) -> list[Part]:
        """The parts with their derivations, solutions and slips attached."""
        parts = self.parts
        self._attach_reference()
        return parts

    def solved_contests(self) -> list[Contest]:
        contests = self.contests
        self._attach_reference()
        return contests

    def _attach_reference(self) -> None:
        if not self.reference_path.is_file():
            raise CourseError(f"{self.id} has no solution: {self.reference_path} is missing.")
        self._import(self.reference_path)

    def solved_part(self, name: str) -> Part:
        return self.solved_parts()[self.part_names.index(name)]

    def split(self, contest: Contest, seed: int) -> Split:
        try:
            return contest.split(seed)
        except Exception as error:
            raise CourseError(self.explain(error)) from error

    def _import(self, path: Path) -> ModuleType:
        try:
            return import_from_course(self.root, path)
        except Exception as error:
            raise CourseError(self.explain(error, path)) from error

    def explain(self, error: Exception, path: Path | None = None) -> str:
        """An error in the course's own code, with the line that it came from."""
        place = str(path or self.path)
        for frame in traceback.extract_tb(error.__traceback__):
            folders = (self.root / "exercises", self.root / "reference")
            if any(map(Path(frame.filename).is_relative_to, folders)):
                place = f"{frame.filename}:{frame.lineno}"
        kind = "" if isinstance(error, CourseError) else f"{type(error).__name__}: "
        return f"{place}: {kind}{error}"


class Library:
    """The bundled course and any others. Where two share an id, the earlier one counts."""

    def __init__(self, courses: Iterable[Path] = ()) -> None:
        self.roots = list(dict.fromkeys([*(path.resolve() for path in courses), BUNDLED]))
        self._by_id: dict[str, Exercise] = {}
        for root in self.roots:
            if not is_course(root):
                raise UsageError(f"{root} is not a course: it needs exercises/ and reference/.")
            for exercise in _scan(root):
                self._by_id.setdefault(exercise.id, exercise)

    @property
    def exercises(self) -> list[Exercise]:
        return sorted(self._by_id.values(), key=_reading_order)

    @cached_property
    def by_part(self) -> dict[str, Exercise]:
        return {name: e for e in reversed(self._by_id.values()) for name in e.part_names}

    def exercise(self, exercise_id: str) -> Exercise:
        wanted = exercise_id.strip().lower()
        if wanted not in self._by_id:
            hint = did_you_mean(wanted, self._by_id) or " `checker list` shows them all."
            raise UsageError(f"There is no exercise '{exercise_id}'.{hint}")
        return self._by_id[wanted]

    def select(self, exercise_ids: Iterable[str]) -> list[Exercise]:
        return list(dict.fromkeys(map(self.exercise, exercise_ids)))


def is_course(folder: Path) -> bool:
    return (folder / "exercises").is_dir() and (folder / "reference").is_dir()


def course_files(root: Path) -> Iterator[Path]:
    """All that another machine needs of a course, relative to `root`."""
    for side in ("exercises", "reference"):
        for folder, inner, files in os.walk(root / side, followlinks=True):
            inner[:] = sorted(name for name in inner if not name.startswith((".", "__pycache__")))
            names = sorted(name for name in files if not name.startswith("."))
            yield from (Path(folder, name).relative_to(root) for name in names)


def _scan(root: Path) -> list[Exercise]:
    found: dict[str, Exercise] = {}
    owners: dict[str, Path] = {}
    for path in sorted((root / "exercises").rglob("*.py")):
        relative = path.relative_to(root / "exercises")
        if any(name.startswith(".") for name in relative.parts):
            continue
        text = path.read_text(encoding="utf-8-sig", errors="replace")
        names, contests = tuple(_PART.findall(text)), tuple(_CONTEST.findall(text))
        if not names and not contests:
            continue  # a model that exercises share
        exercise_id = _id_of(relative)
        for name in (f"The exercise {exercise_id}", *names, *contests):
            if name in owners:
                raise CourseError(f"{name} is defined in both {owners[name]} and {path}.")
            owners[name] = path
        heading = _TITLE.search(_FIRST_DECLARATION.split(text, maxsplit=1)[0])
        title = heading[1] if heading else ""
        found[exercise_id] = Exercise(exercise_id, title, names, root, path, contests)
    return list(found.values())


def _id_of(relative: Path) -> str:
    """prml/ch10/ex39_moments.py is prml-10.39, and hw/tied_hmm.py is hw-tied-hmm."""
    name = relative.with_suffix("").as_posix().lower()
    if numbered := _NUMBERED.fullmatch(name):
        name = f"{numbered[1]}-{int(numbered[2])}.{int(numbered[3])}"
    return re.sub("[/_]", "-", name)


def _reading_order(exercise: Exercise) -> str:
    return re.sub(r"\d+", lambda number: number[0].zfill(6), exercise.id)
