"""Which files a confined process may read: its Python installation, less the secrets in it."""

import site
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
_SYSTEM = (
    *("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/etc/ld.so.cache"),
    *("/etc/localtime", "/usr/share/zoneinfo", "/etc/mime.types", "/usr/share/fonts"),
    *("/dev/urandom", "/dev/zero", "/proc/cpuinfo", "/sys/devices/system/cpu"),
)
# Where a system usually lets everyone write.
SHARED_FOLDERS = [*map(Path, ("/tmp", "/var/tmp", "/dev/shm", "/dev/mqueue", "/run/lock"))]


@dataclass(frozen=True)
class Installation:
    """Where an interpreter keeps itself."""

    executable: str
    prefixes: list[str]
    libraries: list[str]
    search_path: list[str]


# Prints an `Installation` as JSON, in a kernel's own interpreter.
DESCRIBE_INSTALLATION = """
import json, site, sys, sysconfig
print(json.dumps([sys.executable, [sys.prefix, sys.base_prefix],
                  [sysconfig.get_path("stdlib"), *site.getsitepackages()], sys.path]))
"""


def own_installation() -> Installation:
    libraries = [sysconfig.get_path("stdlib"), *site.getsitepackages()]
    return Installation(sys.executable, [sys.prefix, sys.base_prefix], libraries, sys.path)


@dataclass(frozen=True)
class Policy:
    readable: list[str]
    # Imports must list these folders, though some of what is in them is secret.
    listable: list[str]


def policy_for(python: Installation, secrets: Iterable[Path]) -> Policy:
    """Landlock cannot deny a subfolder, so a folder with a secret is allowed entry by entry."""
    roots = [*map(Path, _SYSTEM), Path(python.executable), *map(Path, python.libraries)]
    for prefix in map(Path, python.prefixes):
        roots += [prefix / "lib", prefix / "lib64", prefix / "pyvenv.cfg"]
    # An editable install puts its whole checkout on the path; real install folders have metadata.
    roots += [Path(p) for p in python.search_path if p and any(Path(p).glob("*.dist-info"))]
    roots = list(dict.fromkeys(root.resolve() for root in roots if root.exists()))

    hidden = {_PACKAGE, *(secret.resolve() for secret in secrets)}
    for root in filter(Path.is_dir, roots):
        for copy in (root / "checker", *root.glob("python*/*-packages/checker")):
            hidden |= {copy.resolve()} if copy.exists() else set()

    listable: list[Path] = []
    readable = [
        path for root in roots if root not in hidden for path in _carve(root, hidden, listable)
    ]
    importable = {Path(entry).resolve() for entry in python.search_path}
    return Policy(
        [*map(str, dict.fromkeys([*readable, _PACKAGE / "runtime"]))],
        [str(folder) for folder in dict.fromkeys(listable) if folder in importable],
    )


def _carve(path: Path, hidden: set[Path], listable: list[Path]) -> Iterator[Path]:
    if not any(secret.is_relative_to(path) for secret in hidden):
        yield path
        return
    listable.append(path)
    for entry in path.iterdir():
        if not entry.is_symlink():
            yield from () if entry in hidden else _carve(entry, hidden, listable)
        elif entry.exists() and not any(_overlap(entry.resolve(), secret) for secret in hidden):
            yield entry


def _overlap(first: Path, second: Path) -> bool:
    return first.is_relative_to(second) or second.is_relative_to(first)
