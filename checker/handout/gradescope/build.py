"""Builds the autograder zip."""

import json
import stat
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

import msgspec
import yaml

from checker.errors import UsageError
from checker.grading.config import sheets
from checker.grading.config.assignment import Assignment
from checker.grading.config.nodes import document_in
from checker.grading.seed import kept_seed, released_seed_path
from checker.handout.gradescope.results import NOT_GRADED
from checker.handout.gradescope.source import CONFIG, SETTINGS, Container, Settings
from checker.handout.installation import find_installation
from checker.handout.wheel import build_wheel
from checker.model.course import course_files

_SCRIPTS = ("setup.sh", "run_autograder")
# Gradescope has its own roster and extensions. Starter code is no part of grading.
_LEFT_OUT = (*sheets.KEYS, "extensions", "starter")
# A seed gives the same cases and contest labels only with the same versions of these.
_PINNED = ("numpy", "scipy", "sympy")


def build_autograder(assignment: Assignment, container: Container, out: Path) -> None:
    """Only its owner can read the zip, since it holds the seed and the solutions."""
    if out.suffix.lower() != ".zip" or out.is_dir():
        raise UsageError(f"--out names the zip to write, such as autograder.zip, not {out}.")
    data = {path.resolve() for path in assignment.data.values()}
    for private in (out, *assignment.sheets.paths):
        if private.resolve() in data:
            raise UsageError(f"{private} is among the `data`, which students can read. Move it.")
    out.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=out.parent, prefix=".checker-") as spare:
        draft = Path(spare, out.name)
        with zipfile.ZipFile(draft, "w") as archive:
            for name, content in _contents(assignment, container, Path(spare)):
                entry = zipfile.ZipInfo(name.as_posix())
                entry.create_system = 3  # Unix, or its mode would be ignored.
                mode = 0o755 if entry.filename in _SCRIPTS else 0o600
                entry.external_attr = (stat.S_IFREG | mode) << 16
                archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
        draft.chmod(0o600)
        draft.replace(out)


def _contents(
    assignment: Assignment, container: Container, spare: Path
) -> Iterator[tuple[Path, str | bytes]]:
    for script in _SCRIPTS:
        # As text, so that a checkout's Windows line ends do not reach bash.
        yield Path(script), Path(__file__).with_name(script).read_text(encoding="utf-8")
    yield Path("not-graded.json"), json.dumps(NOT_GRADED)
    yield from _environment(assignment, spare)
    yield from _assignment(assignment)
    courses = {f"courses/{n}": root for n, root in enumerate(_own_courses(assignment), start=1)}
    yield SETTINGS, msgspec.json.encode(Settings(container, [*courses]))
    for folder, root in courses.items():
        yield from ((folder / file, (root / file).read_bytes()) for file in course_files(root))


def _environment(assignment: Assignment, spare: Path) -> Iterator[tuple[Path, str | bytes]]:
    wheel = build_wheel(spare)
    yield Path(wheel.name), wheel.read_bytes()
    yield Path("python-version"), f"{sys.version_info.major}.{sys.version_info.minor}\n"
    pins = (f"{name}=={metadata.version(name).partition('+')[0]}\n" for name in _PINNED)
    yield Path("constraints.txt"), "".join(pins)
    wanted = assignment.path.with_name("requirements.txt")
    yield Path(wanted.name), wanted.read_bytes() if wanted.is_file() else ""


def _assignment(assignment: Assignment) -> Iterator[tuple[Path, str | bytes]]:
    # Written again from its nodes, it loses its comments too, which may be about students.
    document = document_in(assignment.path)
    assert isinstance(document, yaml.MappingNode)
    document.value = [p for p in document.value if p[0].value.strip().lower() not in _LEFT_OUT]
    yield CONFIG, yaml.serialize(document, allow_unicode=True)
    yield released_seed_path(CONFIG), f"{kept_seed(released_seed_path(assignment.path)):032x}\n"
    for name, path in assignment.data.items():
        if name != CONFIG.name:
            yield CONFIG.parent / name, path.read_bytes()


def _own_courses(assignment: Assignment) -> list[Path]:
    """Those with an exercise that is asked for and that the wheel lacks."""
    in_wheel = set(find_installation().files.values())
    asked = (assignment.exercise_of(item) for item in assignment.scheme.items if item.exercise)
    roots = {exercise.root for exercise in asked if exercise.path not in in_wheel}
    return [root for root in assignment.library.roots if root in roots]
