"""Chooses how to start students' processes on this system."""

import sys
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from checker.running.limits import Limits
from checker.running.process import Launcher


def open_launcher(limits: Limits, secrets: list[Path] | None, kernel: str | None) -> Launcher:
    """Files under `secrets` are hidden. With None, nothing is confined."""
    if _forks(kernel):
        from checker.running.fork import ForkLauncher

        return ForkLauncher(limits, secrets)
    from checker.running.kernel import KernelLauncher

    return KernelLauncher(limits, secrets, kernel)


def launcher_ahead(kernel: str | None) -> AbstractContextManager[None]:
    if not _forks(kernel):
        return nullcontext()
    from checker.running.fork import started_ahead

    return started_ahead()


def _forks(kernel: str | None) -> bool:
    return sys.platform == "linux" and kernel is None


def sandbox_method() -> str | None:
    """The name of this system's sandbox, if it has one."""
    if sys.platform == "linux":
        from checker.sandbox import linux

        return linux.method()
    if sys.platform == "darwin":
        from checker.sandbox import macos

        return macos.method()
    return None
