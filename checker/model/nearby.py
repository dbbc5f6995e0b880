"""The courses that are used without being named."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from checker.model.course import is_course

if TYPE_CHECKING:
    from checker.model.packs import Pack

PACK_SUFFIX = ".checker-pack"

# When each pack was last changed, and its path.
_Versions = tuple[tuple[int, Path], ...]


def courses_near(folder: Path) -> list[Path]:
    """For work that lies in `folder`: the folder itself, and the packs of handouts in it."""
    return [*filter(is_course, [folder]), *_packed_course(_packs_in(folder))]


def assignments_near(folder: Path) -> list[list[str]]:
    """The parts that each handout in `folder` asks for, the newest last."""
    return [list(pack.assigned) for pack in _read(_packs_in(folder))]


def _packs_in(folder: Path) -> _Versions:
    files = (file for file in folder.glob(f"[!.]*{PACK_SUFFIX}") if file.is_file())
    return tuple(sorted((file.stat().st_mtime_ns, file.resolve()) for file in files))


@cache
def _read(versions: _Versions) -> list["Pack"]:
    if not versions:
        return []
    from checker.model.packs import read_pack

    return [read_pack(path) for _, path in versions]


@cache
def _packed_course(versions: _Versions) -> list[Path]:
    if not any(pack.exercises for pack in _read(versions)):
        return []
    from checker.model.packs import unpacked

    return [unpacked(_read(versions))]
