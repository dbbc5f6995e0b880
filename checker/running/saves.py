"""Waits for a student's file, or a helper beside it, to be saved."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import watchfiles

# Events tell of the file's own folder at once. Subfolders and network drives are found this often.
_LOOK_EVERY_MS = 400
_QUIET_MS = 30

_Stamp = tuple[int, int, int]


def saves(path: Path) -> Iterator[None]:
    """Yields at once, and then after each save, also one made while the caller was busy."""
    seen = _state(path)
    yield
    # The folder is watched, since many editors save by renaming another file over this one.
    for _ in watchfiles.watch(
        path.resolve().parent,
        watch_filter=None,
        step=_QUIET_MS,
        debounce=_LOOK_EVERY_MS,
        rust_timeout=_LOOK_EVERY_MS,
        yield_on_timeout=True,
        recursive=False,
    ):
        if (state := _state(path)) != seen:
            seen = state
            yield


def _state(path: Path) -> dict[Path, object]:
    """Helpers go by content, since a notebook with `%%writefile` rewrites one whenever it runs."""
    folder = path.resolve().parent
    state: dict[Path, object] = {}
    for helper in (*folder.glob("[!.]*.py"), *folder.glob("[!.]*/[!.]*.py")):
        with suppress(OSError):
            state[helper] = _content(helper, _stamp(helper))
    with suppress(OSError):
        state[path] = _stamp(path)
    return state


def _stamp(path: Path) -> _Stamp:
    status = path.stat()
    return status.st_ino, status.st_mtime_ns, status.st_size


@lru_cache(maxsize=4096)
def _content(path: Path, _: _Stamp) -> int:
    return hash(path.read_bytes())
