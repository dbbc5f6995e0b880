"""What the two ways of starting a student's process have in common."""

import os
import signal
import socket
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import psutil

from checker.running.limits import Limits

# The grader's environment may hold tokens, so only what Python and its libraries need goes in.
_INHERITED = (
    *("PATH", "LANG", "LC_ALL", "LC_CTYPE", "TZ", "LD_LIBRARY_PATH", "SYSTEMROOT"),
    *("PYTHONHOME", "PYTHONUSERBASE", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"),
)
_SETTINGS = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
    "MALLOC_ARENA_MAX": "1",
    "MPLBACKEND": "agg",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "USER": "student",
}


@dataclass(frozen=True)
class StudentProcess:
    pid: int
    connection: socket.socket
    # Waits for the process, and gives its exit code: the negated signal, if one ended it.
    reap: Callable[[], int]
    is_confined: bool

    def end(self) -> int:
        """Kill it with all that it started. Until it is reaped, its id cannot be reused."""
        with suppress(psutil.Error):
            process = psutil.Process(self.pid)
            children = [] if self.is_confined else process.children(recursive=True)
            for member in (process, *children):
                with suppress(psutil.Error):
                    member.kill()
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(self.pid, signal.SIGKILL)
        self.connection.close()
        return self.reap()


class Launcher(Protocol):
    limits: Limits

    def preload(self, modules: Iterable[str]) -> None:
        """A hint that notebooks import these modules."""

    def start(self, scratch: Path) -> StudentProcess: ...

    def close(self) -> None: ...


def clean_environment() -> dict[str, str]:
    environment = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    if search_path := os.environ.get("PYTHONPATH"):
        folders = (str(Path(folder).absolute()) for folder in search_path.split(os.pathsep))
        environment["PYTHONPATH"] = os.pathsep.join(folders)
    return environment | _SETTINGS


def home_in(scratch: Path) -> dict[str, str]:
    return dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP"), str(scratch))
