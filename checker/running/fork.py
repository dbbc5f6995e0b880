"""Starts each submission as a fork of a warm parent. The default on Linux."""

import json
import os
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

from checker.errors import UsageError
from checker.running.limits import Limits
from checker.running.process import StudentProcess, clean_environment, home_in
from checker.sandbox.policy import own_installation, policy_for


class _WarmParent:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._preloaded: set[str] = set()
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115 - closed in close()
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        # Collecting garbage would only slow its imports down.
        start = "import gc; gc.disable(); from checker.running.warm_parent import main"
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-c", f"{start}; main({theirs.fileno()})"],
                # Its home has matplotlib's font cache. Children get their own.
                env=clean_environment() | {"HOME": os.environ.get("HOME", tempfile.gettempdir())},
                cwd="/",
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=self._errors,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )

    def preload(self, modules: Iterable[str]) -> None:
        if new := [module for module in modules if module not in self._preloaded]:
            self.request({"preload": new})
            self._preloaded.update(new)

    def request(self, request: dict[str, Any], *descriptors: int, replies: bool = False) -> int:
        with self._lock:
            try:
                socket.send_fds(self._control, [json.dumps(request).encode()], descriptors)
                return int(self._control.recv(32)) if replies else 0
            except (OSError, ValueError):
                raise UsageError(f"The process that runs notebooks ended. {self._why()}") from None

    def close(self) -> None:
        """It sees the socket close, ends its children and exits."""
        with suppress(OSError):  # It is closed already.
            self._control.shutdown(socket.SHUT_RDWR)
        self.process.wait()
        with self._lock:
            self._control.close()
            self._errors.close()

    def _why(self) -> str:
        if self._errors.closed:
            return ""
        self._errors.seek(0)
        return self._errors.read().decode(errors="replace").strip().rpartition("\n")[2]


_started_ahead: list[_WarmParent] = []


@contextmanager
def started_ahead() -> Iterator[None]:
    """The next launcher's process starts now, on a core that this one's imports leave idle."""
    _started_ahead.append(_WarmParent())
    try:
        yield
    finally:
        while _started_ahead:
            unused = _started_ahead.pop()
            unused.process.kill()
            unused.close()


def preload_ahead(modules: Iterable[str]) -> None:
    """A hint for the process that was started ahead, if one was."""
    for parent in _started_ahead:
        parent.preload(modules)


class ForkLauncher:
    """Files under `secrets` are hidden. With None, nothing is confined."""

    def __init__(self, limits: Limits, secrets: list[Path] | None) -> None:
        self.limits = limits
        self._is_confined = secrets is not None
        self._parent = _started_ahead.pop() if _started_ahead else _WarmParent()
        if secrets is not None:
            policy = policy_for(own_installation(), secrets)
            scratches = Path(tempfile.gettempdir()).resolve()
            self._parent.request({"policy": vars(policy), "scratches": str(scratches)})

    def preload(self, modules: Iterable[str]) -> None:
        self._parent.preload(modules)

    def start(self, scratch: Path) -> StudentProcess:
        ours, theirs = socket.socketpair()
        request = {
            "scratch": str(scratch),
            "environment": home_in(scratch),
            "disk_bytes": self.limits.disk_bytes,
        }
        with theirs:
            pid = self._parent.request({"fork": request}, theirs.fileno(), replies=True)
        reap = partial(self._parent.request, {"reap": pid}, replies=True)
        return StudentProcess(pid, ours, reap, self._is_confined)

    def close(self) -> None:
        self._parent.close()
