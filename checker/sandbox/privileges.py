"""Gives up root and its capabilities."""

import ctypes
import errno
import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_READ_SEARCH, _KILL, _SETGID, _SETUID, _SETPCAP = (1 << bit for bit in (2, 5, 6, 7, 8))
_PTRACE = 1 << 19
_CAPABILITY_VERSION = 0x20080522
_PR_SET_PDEATHSIG, _PR_SET_SECUREBITS, _PR_CAP_AMBIENT, _AMBIENT_RAISE = 1, 28, 47, 2
_PR_SET_DUMPABLE = 4
_KEEP_CAPABILITIES_ACROSS_SETUID = 1 << 2
# Ids that systemd sets aside for short-lived users, so that no account owns files under them.
_SPARE_IDS = range(61184, 65520)

_libc = ctypes.CDLL(None, use_errno=True)


def drop_privileges(scratch: Path, has_landlock: bool) -> None:
    """Under Landlock, the right to read past file modes stays: Python may lie in root's home."""
    held = _capabilities()
    kept = held & _READ_SEARCH if has_landlock else 0
    # The grader holds the same, and must be able to kill another user's process.
    needed = _SETGID | _SETUID | _KILL | (_READ_SEARCH | _SETPCAP if has_landlock else 0)
    # Only CAP_SYS_PTRACE lets it measure one that keeps a capability.
    needed |= _PTRACE if kept else 0
    may_leave = os.geteuid() == 0 and held & needed == needed
    left_root = may_leave and _become_spare_user(scratch, keep_capabilities=bool(kept))
    if not (left_root or has_landlock):
        raise OSError("without Landlock, the grader must be root, and able to change user")
    header = (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION, 0)
    _checked(_libc.capset(header, (ctypes.c_uint32 * 6)(kept, kept, kept)))
    if kept:
        _prctl(_PR_CAP_AMBIENT, _AMBIENT_RAISE, kept.bit_length() - 1)
    if left_root and not held & _PTRACE:
        _prctl(_PR_SET_DUMPABLE, 1)  # Changing user closed its counters to `reading_as`.


@contextmanager
def reading_as(user: int) -> Iterator[None]:
    """Without CAP_SYS_PTRACE, root reads a process's counters only as its user. For one thread."""
    group_before, user_before = _libc.setfsgid(user), _libc.setfsuid(user)
    try:
        yield
    finally:
        _libc.setfsuid(user_before)
        _libc.setfsgid(group_before)


def die_with_parent() -> None:
    """Changing user clears this, so it comes afterwards."""
    _prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def _become_spare_user(scratch: Path, keep_capabilities: bool) -> bool:
    user = _SPARE_IDS[os.getpid() % len(_SPARE_IDS)]
    try:
        for path in (scratch, *scratch.rglob("*")):
            os.chown(path, user, user)
    except OSError as error:
        if error.errno == errno.EINVAL:  # A user namespace may map root alone.
            return False
        raise
    if keep_capabilities:
        _prctl(_PR_SET_SECUREBITS, _KEEP_CAPABILITIES_ACROSS_SETUID)
    os.setgroups([])
    os.setresgid(user, user, user)
    os.setresuid(user, user, user)
    return True


def _capabilities() -> int:
    header, sets = (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION, 0), (ctypes.c_uint32 * 6)()
    _checked(_libc.capget(header, sets))
    return int(sets[0])


def _prctl(*arguments: int) -> None:
    _checked(_libc.prctl(*map(ctypes.c_ulong, (*arguments, 0, 0, 0)[:5])))


def _checked(result: int) -> None:
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
