"""Writes a file so that an interrupted run leaves the old one or the new, never half of either."""

from pathlib import Path


def write_whole(path: Path, content: bytes) -> None:
    draft = path.with_name(".draft")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
