"""Confinement on Linux: Landlock, seccomp and resource limits. It needs no namespaces."""

import json
import os
import resource
import sys
from contextlib import suppress
from pathlib import Path

import seccompy

from checker.sandbox import landlock
from checker.sandbox.policy import Policy
from checker.sandbox.privileges import die_with_parent, drop_privileges
from checker.sandbox.syscalls import restrict_syscalls, shared_filter

MAX_OPEN_FILES = 256
_OOM_SCORE = Path("/proc/self/oom_score_adj")


def method() -> str:
    """The name under which results record this sandbox."""
    if landlock.abi():
        return f"Landlock (ABI {landlock.abi()}) and seccomp"
    return "a separate user and seccomp"


def prepare(is_kernel: bool = False) -> None:
    """The slow part of confinement, which a parent can do once for all its children."""
    # Each binding runs ldconfig, to find libc, the first time that it is used.
    landlock.abi()
    if seccompy.supported():
        shared_filter(is_kernel)


def confine(policy: Policy, scratch: Path, disk_bytes: int, is_kernel: bool = False) -> None:
    """Confine this process for good. It must have only one thread."""
    for limit, value in (
        (resource.RLIMIT_FSIZE, disk_bytes),
        (resource.RLIMIT_NOFILE, MAX_OPEN_FILES),
        (resource.RLIMIT_CORE, 0),
    ):
        with suppress(ValueError):  # It is lower already.
            resource.setrlimit(limit, (value, value))
    # If the machine runs out of memory, this process is ended before the grader.
    with suppress(OSError):
        _OOM_SCORE.write_bytes(b"1000")
    has_landlock = bool(landlock.abi())
    drop_privileges(scratch, has_landlock)
    die_with_parent()
    if has_landlock:
        landlock.restrict_files(policy, scratch)
    restrict_syscalls(is_kernel)


def command(policy: Policy, scratch: Path, disk_bytes: int, kernel: list[str]) -> list[str]:
    """A command line that runs a Jupyter kernel confined."""
    settings = scratch / ".sandbox.json"
    settings.write_text(json.dumps([vars(policy), str(scratch), disk_bytes]))
    return [sys.executable, "-P", "-m", __name__, str(settings), *kernel]


def _run_kernel(settings: Path, kernel: list[str]) -> None:
    policy, scratch, disk_bytes = json.loads(settings.read_text())
    settings.unlink()
    prepare(is_kernel=True)
    confine(Policy(**policy), Path(scratch), disk_bytes, is_kernel=True)
    os.execv(kernel[0], kernel)


if __name__ == "__main__":
    _run_kernel(Path(sys.argv[1]), sys.argv[2:])
