"""Writes a handout's folder, and replaces only files that an earlier release left as they are."""

import hashlib
from collections.abc import Mapping
from pathlib import Path

import msgspec

from checker.errors import UsageError

# The hash of each file that was written.
_RECORD = ".handout.json"

Content = bytes | Path


def write_handout(out: Path, files: Mapping[str, Content]) -> None:
    """Nothing is written unless everything can be."""
    hashes = {name: _hash(content) for name, content in files.items()}
    earlier = _recorded(out)
    present = {name: _hash(out / name) for name in (*files, *earlier) if _is_plain(out, name)}
    for name in files:
        is_ours = name in present and present[name] in (hashes[name], earlier.get(name))
        if not is_ours and (obstacle := _obstacle(out, name)):
            raise UsageError(
                f"{obstacle} is not as `release` left it, and may hold someone's work. "
                "Move it, or choose another --out."
            )
    for name in earlier.keys() - files.keys():
        if present.get(name) == earlier[name]:
            (out / name).unlink()
    for name, content in files.items():
        if present.get(name) != hashes[name]:
            (out / name).parent.mkdir(parents=True, exist_ok=True)
            (out / name).write_bytes(_bytes(content))
    (out / _RECORD).write_bytes(msgspec.json.encode(hashes))


def _recorded(out: Path) -> dict[str, str]:
    try:
        return msgspec.json.decode((out / _RECORD).read_bytes(), type=dict[str, str])
    except (FileNotFoundError, ValueError, msgspec.DecodeError):
        return {}


def _is_plain(out: Path, name: str) -> bool:
    """A file within the folder, reached through no link."""
    return (out / name).is_file() and (out / name).resolve() == out.resolve() / name


def _obstacle(out: Path, name: str) -> Path | None:
    for path in (out / inner for inner in (Path(name), *Path(name).parents[:-1])):
        if path.is_symlink() or (path.exists() if path == out / name else path.is_file()):
            return path
    return None


def _bytes(content: Content) -> bytes:
    return content.read_bytes() if isinstance(content, Path) else content


def _hash(content: Content) -> str:
    return hashlib.sha256(_bytes(content)).hexdigest()
