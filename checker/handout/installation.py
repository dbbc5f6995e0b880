"""Which files and metadata are ours, however this package was installed."""

import os
import subprocess
import tomllib
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from typing import Any

from checker.errors import UsageError

DISTRIBUTION = "exercise-checker"
_PACKAGE = Path(__file__).resolve().parents[1]
_CHECKOUT = _PACKAGE.parent


@dataclass(frozen=True)
class Installation:
    version: str
    # By their names in a wheel. What a user has put among them is not here.
    files: dict[str, Path]
    metadata: str
    entry_points: str


def find_installation() -> Installation:
    if (_PACKAGE / "bundled").is_dir():
        return _installed()
    return _checked_out(tomllib.loads((_CHECKOUT / "pyproject.toml").read_text(encoding="utf-8")))


def _installed() -> Installation:
    distribution = _distribution()
    return Installation(
        distribution.version,
        _sources({name: _PACKAGE.parent / name for name in _recorded()}),
        distribution.read_text("METADATA") or "",
        distribution.read_text("entry_points.txt") or "",
    )


def _checked_out(pyproject: dict[str, Any]) -> Installation:
    """An editable install's own metadata is as old as the day it was made."""
    project = pyproject["project"]
    places = pyproject["tool"]["hatch"]["build"]["targets"]["wheel"]["force-include"]
    if (_CHECKOUT / ".git").exists():
        engine = _git("ls-files", "-z", "checker")
        bundled = _git("ls-tree", "-rz", "--name-only", _published_commit(), *places)
    else:
        engine = [file.relative_to(_CHECKOUT).as_posix() for file in _PACKAGE.rglob("[!.]*")]
        bundled = _moved(_recorded(), {place: source for source, place in places.items()})
    names = zip([*engine, *_moved(bundled, places)], [*engine, *bundled], strict=True)
    files = _sources({name: _CHECKOUT / source for name, source in names})
    return Installation(project["version"], files, _metadata(project), _entry_points(project))


def _published_commit() -> str:
    """Exercises that were committed to a clone afterwards are the user's own."""
    origin = _git("for-each-ref", "--format=%(objectname)", "refs/remotes/origin")[0].split()
    is_on_a_branch = any(_git("branch", "--show-current"))
    return _git("merge-base", "HEAD", *origin)[0] if origin and is_on_a_branch else "HEAD"


def _git(*arguments: str) -> list[str]:
    done = subprocess.run(["git", *arguments], cwd=_CHECKOUT, capture_output=True, check=False)
    if done.returncode:
        raise UsageError(f"git cannot list the files of {_CHECKOUT}: {os.fsdecode(done.stderr)}")
    return os.fsdecode(done.stdout).strip("\0\n").split("\0")


def _moved(names: list[str], places: dict[str, str]) -> list[str]:
    return [
        new + name.removeprefix(old)
        for name in names
        for old, new in places.items()
        if f"{name}/".startswith(f"{old}/")
    ]


def _distribution() -> metadata.Distribution:
    try:
        return metadata.distribution(DISTRIBUTION)
    except metadata.PackageNotFoundError:
        raise UsageError(f"To build its wheel, install {DISTRIBUTION} with pip.") from None


def _recorded() -> list[str]:
    return [file.as_posix() for file in _distribution().files or () if file.parts[0] == "checker"]


def _sources(files: dict[str, Path]) -> dict[str, Path]:
    return {name: f for name, f in sorted(files.items()) if f.suffix != ".pyc" and f.is_file()}


def _metadata(project: dict[str, Any]) -> str:
    lines = [
        "Metadata-Version: 2.1",
        f"Name: {project['name']}",
        f"Version: {project['version']}",
        f"Summary: {project['description']}",
        f"Requires-Python: {project['requires-python']}",
        *(f"Requires-Dist: {requirement}" for requirement in project["dependencies"]),
    ]
    for extra, requirements in project["optional-dependencies"].items():
        lines.append(f"Provides-Extra: {extra}")
        for name, _, marker in (requirement.partition(";") for requirement in requirements):
            condition = f"({marker.strip()}) and " if marker else ""
            lines.append(f"Requires-Dist: {name}; {condition}extra == '{extra}'")
    return "\n".join(lines) + "\n"


def _entry_points(project: dict[str, Any]) -> str:
    groups = {"console_scripts": project["scripts"], **project["entry-points"]}
    return "\n".join(
        f"[{group}]\n" + "".join(f"{name} = {target}\n" for name, target in entries.items())
        for group, entries in groups.items()
    )
