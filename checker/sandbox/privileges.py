"""Gives up root and its capabilities."""

import ctypes
import errno
import os
import signal
from pathlib import Path

_READ_SEARCH, _SETGID, _SETUID, _SETPCAP, _PTRACE = (1 << bit for bit in (2, 6, 7, 8, 19))
_CAPABILITY_VERSION = 0x20080522
_PR_SET_PDEATHSIG, _PR_SET_SECUREBITS, _PR_CAP_AMBIENT, _AMBIENT_RAISE = 1, 28, 47, 2
_KEEP_CAPABILITIES_ACROSS_SETUID = 1 << 2
# Ids that systemd sets aside for short-lived users, so that no account owns files under them.
_SPARE_IDS = range(61184, 65520)

_libc = ctypes.CDLL(None, use_errno=True)


def drop_privileges(scratch: Path, has_landlock: bool) -> None:
    """Under Landlock, the right to read past file modes stays: Python may lie in root's home."""
    held = _capabilities()
    # The grader needs CAP_SYS_PTRACE to measure another user's process.
    needed = _SETGID | _SETUID | _SETPCAP | _PTRACE | (_READ_SEARCH if has_landlock else 0)
    left_root = os.geteuid() == 0 and held & needed == needed and _become_spare_user(scratch)
    if not (left_root or has_landlock):
        raise OSError("without Landlock, the grader must be root, with CAP_SYS_PTRACE")
    kept = held & _READ_SEARCH if has_landlock else 0
    header = (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION, 0)
    _checked(_libc.capset(header, (ctypes.c_uint32 * 6)(kept, kept, kept)))
    if kept:
        _prctl(_PR_CAP_AMBIENT, _AMBIENT_RAISE, kept.bit_length() - 1)


def die_with_parent() -> None:
    """Changing user clears this, so it comes afterwards."""
    _prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def _become_spare_user(scratch: Path) -> bool:
    user = _SPARE_IDS[os.getpid() % len(_SPARE_IDS)]
    try:
        for path in (scratch, *scratch.rglob("*")):
            os.chown(path, user, user)
    except OSError as error:
        if error.errno == errno.EINVAL:  # A user namespace may map root alone.
            return False
        raise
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
