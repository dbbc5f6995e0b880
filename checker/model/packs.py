"""A handout's pack: parts with stored cases in place of their generators and solutions."""

import atexit
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import msgspec

from checker.errors import CourseError, UsageError
from checker.model.draws import Draw
from checker.model.part import Part, Verifier
from checker.model.stored import StoredCase, restored_case

FORMAT = 1
# What a part's declaration may use.
DECLARATION_IMPORTS = """\
from collections.abc import Callable, Hashable
from typing import Annotated, NamedTuple, Union

import numpy as np

from checker.model import Array, Dim, Inputs, Tolerance, called_at, part
from checker.model.answers import Axes
from checker.model.packs import never_drawn, restore_from
"""
_COURSE_FILE = msgspec.Meta(pattern=r"^([^./\\:][^/\\:]*/)*[^/\\:]+\.py$")


class PackedPart(msgspec.Struct, frozen=True, omit_defaults=True):
    name: str
    # Source: the stub, with annotations that describe the inputs but cannot draw them.
    declaration: str
    cases: list[StoredCase] = []
    # Source that defines the property tests, and their names.
    tests_source: str = ""
    tests: list[str] = []
    unchecked: str = ""


class PackedExercise(msgspec.Struct, frozen=True):
    # Within `exercises/`. It gives the id.
    path: Annotated[str, _COURSE_FILE]
    title: str
    statement: str
    parts: list[PackedPart]


class Pack(msgspec.Struct, frozen=True):
    format: int
    # Bundled parts too, which the wheel checks on fresh inputs.
    assigned: list[str]
    exercises: list[PackedExercise]


def read_pack(path: Path) -> Pack:
    try:
        pack = msgspec.json.decode(path.read_bytes(), type=Pack)
    except (ValueError, msgspec.DecodeError) as error:
        raise UsageError(f"{path} is damaged ({error}). Download it again.") from None
    if pack.format != FORMAT:
        raise UsageError(f"{path} needs the checker that came with it. Install that wheel.")
    return pack


def unpacked(packs: Sequence[Pack]) -> Path:
    """A course that lasts as long as this process. Of two parts with a name, the later counts."""
    root = Path(tempfile.mkdtemp(prefix="checker-pack-")).resolve()
    atexit.register(shutil.rmtree, root, ignore_errors=True)
    exercises = [exercise for pack in packs for exercise in pack.exercises]
    parts = {part.name: (e.path, part) for e in exercises for part in e.parts}
    for side in ("exercises", "reference"):
        (root / side).mkdir()
    for path, exercise in {exercise.path: exercise for exercise in exercises}.items():
        own = [part for owner, part in parts.values() if owner == path]
        for side, source in (("exercises", _module(exercise, own)), ("reference", "")):
            (root / side / path).parent.mkdir(parents=True, exist_ok=True)
            (root / side / path).write_text(source, encoding="utf-8")
        (root / "exercises" / path).with_suffix(".json").write_bytes(msgspec.json.encode(own))
    return root


def _module(exercise: PackedExercise, parts: list[PackedPart]) -> str:
    docstring = f"{exercise.title}.\n\n{exercise.statement}"
    # A course is scanned as text for its titles.
    heading = f'r"""{exercise.title}.\n"""\n__doc__ = {docstring!r}'
    declarations = [part.declaration for part in parts]
    return "\n".join([heading, DECLARATION_IMPORTS, *declarations, "restore_from(globals())\n"])


def restore_from(module: dict[str, Any]) -> None:
    stored = Path(module["__file__"]).with_suffix(".json").read_bytes()
    for packed in msgspec.json.decode(stored, type=list[PackedPart]):
        restore(module[packed.name], packed)


def restore(part: Part, packed: PackedPart) -> None:
    part.stored = [*map(restored_case, packed.cases)]
    part.unchecked = packed.unchecked
    namespace = {"__name__": __name__}
    exec(compile(packed.tests_source, f"<tests of {part.name}>", "exec"), namespace)
    tests: list[Any] = [namespace[name] for name in packed.tests]
    part.verifiers = [Verifier(test, None) for test in tests]


def never_drawn(_: Draw) -> None:
    raise CourseError("A handout holds stored cases, and cannot draw others.")
