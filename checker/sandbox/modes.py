"""Without Landlock, file modes keep a spare user out. This sets them, in a container of our own."""

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from checker.sandbox import landlock
from checker.sandbox.policy import SHARED_FOLDERS


@contextmanager
def closed_to_others(private: Iterable[Path]) -> Iterator[None]:
    """Others can neither enter the `private` folders, nor list or write in the shared ones."""
    with ExitStack() as undo:

        def close(folder: Path, mode: int) -> None:
            before = stat.S_IMODE(folder.stat().st_mode)
            folder.chmod(mode)
            undo.callback(folder.chmod, before)

        if os.geteuid() == 0 and not landlock.abi():
            for folder in private:
                close(folder, 0o700)
            # gVisor may show everyone's environment to all. Linux does not, and shares this mode.
            if Path("/proc/self/environ").stat().st_mode & stat.S_IROTH:
                close(Path("/proc"), 0o700)
            for folder in SHARED_FOLDERS:
                with suppress(OSError):  # It is absent or read-only; else the canaries tell.
                    close(folder, 0o711)
        yield
