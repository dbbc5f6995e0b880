"""A class's paper with all the files that it needs, for a machine that shares no disk with ours."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path

from checker.errors import UsageError
from checker.grading.examiner import Paper
from checker.grading.fingerprints import of_engine
from checker.model.course import Library, course_files

Files = dict[str, bytes]


@dataclass(frozen=True)
class Parcel:
    # Without its parts and data, whose paths mean nothing elsewhere.
    paper: Paper
    # The number of its course, the exercise's id and the part's name.
    parts: list[tuple[int, str, str]]
    courses: list[Files]
    data: Files
    # A worker may run on the instructor's own machine.
    secrets: list[str]
    software: dict[str, str]

    @classmethod
    def of(cls, paper: Paper, secrets: Sequence[Path]) -> "Parcel":
        roots = list(dict.fromkeys(exercise.root for exercise, _ in paper.parts))
        return cls(
            replace(paper, parts=[], data={}),
            [(roots.index(exercise.root), exercise.id, name) for exercise, name in paper.parts],
            [
                packed({file.as_posix(): root / file for file in course_files(root)})
                for root in roots
            ],
            packed(paper.data),
            [str(secret.resolve()) for secret in secrets],
            _software(),
        )

    def open_in(self, folder: Path) -> Paper:
        """Other versions might draw other inputs from the seed, or judge them otherwise."""
        if differing := [name for name, its in _software().items() if self.software[name] != its]:
            raise UsageError(f"A worker has another version of {' and '.join(differing)}.")
        roots = [folder / f"course{number}" for number in range(len(self.courses))]
        for root, files in zip(roots, self.courses, strict=True):
            unpacked(files, root)
        libraries = [Library([root]) for root in roots]
        parts = [(libraries[course].exercise(key), name) for course, key, name in self.parts]
        return replace(self.paper, parts=parts, data=unpacked(self.data, folder / "data"))


def packed(files: Mapping[str, Path]) -> Files:
    return {name: path.read_bytes() for name, path in files.items()}


def unpacked(files: Files, folder: Path) -> dict[str, Path]:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return {name: folder / name for name in files}


def _software() -> dict[str, str]:
    return {"checker": of_engine()} | {name: version(name) for name in ("numpy", "scipy", "sympy")}
