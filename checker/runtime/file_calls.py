"""Ordinary work on a notebook's own files that the sandbox would otherwise spoil."""

import errno
import functools
import os
import shutil
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import Any


def mend_file_calls() -> None:
    vars(os).update(rename=_or_by_copying(os.rename), replace=_or_by_copying(os.replace))
    vars(os).update(utime=_if_present(os.utime))


def _if_present(utime: Callable[..., None]) -> Callable[..., None]:
    """The sandbox says that setting times worked, and `Path.touch` would then create nothing."""

    @functools.wraps(utime)
    def set_times(path: Any, times: Any = None, **how: Any) -> None:
        place = {name: value for name, value in how.items() if name != "ns"}
        os.stat(path, **place)  # noqa: PTH116 - it may be a descriptor
        utime(path, times, **how)

    return set_times


def _or_by_copying(rename: Callable[..., None]) -> Callable[..., None]:
    """Landlock's first ABI refuses to move a file to another folder."""

    @functools.wraps(rename)
    def move(src: Any, dst: Any, **folders: Any) -> None:
        try:
            rename(src, dst, **folders)
        except OSError as error:
            if error.errno != errno.EXDEV or folders:
                raise
            _copy_over(Path(os.fsdecode(src)), Path(os.fsdecode(dst)), rename)

    return move


def _copy_over(source: Path, target: Path, rename: Callable[..., None]) -> None:
    """The last step is a real rename, which decides what may be replaced."""
    spare = target.with_name(uuid.uuid4().hex)
    try:
        (shutil.copytree if source.is_dir() else shutil.copyfile)(source, spare)
        rename(spare, target)
    finally:
        _remove(spare)
    _remove(source)


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
