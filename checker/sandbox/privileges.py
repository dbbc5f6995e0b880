"""Gives up root and its capabilities."""

import ctypes
import errno
import os
import secrets
import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_READ_SEARCH, _KILL, _SETGID, _SETUID, _SETPCAP = (1 << bit for bit in (2, 5, 6, 7, 8))
_PTRACE = 1 << 19
_CAPABILITY_VERSION = 0x20080522
_PR_SET_PDEATHSIG, _PR_SET_SECUREBITS, _PR_CAP_AMBIENT, _AMBIENT_RAISE = 1, 28, 47, 2
_PR_SET_DUMPABLE = 4
_KEEP_CAPABILITIES_ACROSS_SETUID = 1 << 2
# Without Landlock, processes of one user can read each other. So each adds its process id to this,
# which lies above the ids that directory services and containers are given.
_FIRST_SPARE_ID = 2**31 - 2**23
# For a user namespace that maps 65,536 ids: those that systemd sets aside for short-lived users.
_LOW_SPARE_IDS = range(61184, 65520)

_libc = ctypes.CDLL(None, use_errno=True)
# Looked up and made here, so that no child has to.
_capget, _capset, _libc_prctl = _libc.capget, _libc.capset, _libc.prctl
_Header, _Sets = ctypes.c_uint32 * 2, ctypes.c_uint32 * 6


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
    _checked(_capset(_Header(_CAPABILITY_VERSION, 0), _Sets(kept, kept, kept)))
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
    user = next((user for user in _spare_users() if _give(scratch, user)), None)
    if user is None:
        return False
    if keep_capabilities:
        _prctl(_PR_SET_SECUREBITS, _KEEP_CAPABILITIES_ACROSS_SETUID)
    os.setgroups([])
    os.setresgid(user, user, user)
    os.setresuid(user, user, user)
    return True


def _spare_users() -> Iterator[int]:
    yield _FIRST_SPARE_ID + os.getpid()
    taken = set()
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):  # It has ended.
            taken.add(process.stat().st_uid)
    yield secrets.choice([user for user in _LOW_SPARE_IDS if user not in taken])


def _give(scratch: Path, user: int) -> bool:
    """False if this user namespace lacks the id. It may map root alone."""
    try:
        os.chown(scratch, user, user)
    except OSError as error:
        if error.errno == errno.EINVAL:
            return False
        raise
    for folder, folders, files in os.walk(scratch):
        for name in (*folders, *files):
            os.chown(Path(folder, name), user, user)
    return True


def _capabilities() -> int:
    sets = _Sets()
    _checked(_capget(_Header(_CAPABILITY_VERSION, 0), sets))
    return int(sets[0])


def _prctl(*arguments: int) -> None:
    _checked(_libc_prctl(*map(ctypes.c_ulong, (*arguments, 0, 0, 0)[:5])))


def _checked(result: int) -> None:
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
