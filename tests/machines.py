"""Runs a command as if on another kind of machine: `python machines.py FEATURE,… COMMAND…`.

Mounts are made in a namespace of this process's own, so the real machine is unchanged.
"""

import ctypes
import errno
import os
import shutil
import stat
import sys
from pathlib import Path

import seccompy

ORDINARY_USER = 54321
CLONE_NEWNS, MS_BIND, MS_REC, MS_PRIVATE = 0x20000, 0x1000, 0x4000, 0x40000
CHECKOUT = Path(__file__).resolve().parents[1]
libc = ctypes.CDLL(None, use_errno=True)


def checked(result):
    if result:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


def mount(source, target, kind="", flags=0, options=""):
    checked(libc.mount(*map(os.fsencode, (source, target, kind)), flags, options.encode()))


def remount(needed, cover):
    """Cover a folder with an empty one, in which only the needed paths reappear."""
    kept = {path: os.open(path, os.O_PATH) for path in needed if path.is_relative_to(cover)}
    mount("tmpfs", cover, "tmpfs", options="mode=755")
    for path, descriptor in kept.items():
        path.mkdir(parents=True, exist_ok=True)
        mount(f"/proc/self/fd/{descriptor}", path, flags=MS_BIND | MS_REC)


def open_the_way_to(needed):
    """Python and the checkout may lie in root's home, where no other user can go."""
    checked(libc.unshare(CLONE_NEWNS))
    mount("none", "/", flags=MS_REC | MS_PRIVATE)
    for path in needed:
        for folder in reversed(path.parents):
            if not folder.stat().st_mode & stat.S_IXOTH:
                remount(needed, folder)


def deny(syscall, error):
    rules = seccompy.Filter()
    rules.errno(syscall, error)
    rules.load()


def main(features, command):
    here = Path.cwd()
    needed = sorted({Path(sys.base_prefix).resolve(), Path(sys.prefix).resolve(), CHECKOUT, here})
    if {"user", "closed modes"} & features:
        open_the_way_to(needed)
    if "closed modes" in features:  # As the Dockerfile sets them.
        for shared in ("/tmp", "/var/tmp", "/dev/shm"):
            remount(needed, Path(shared))
        for side in (CHECKOUT / "exercises", CHECKOUT / "reference"):
            copy = shutil.copytree(side, here / "copies" / side.name)
            copy.chmod(0o700)
            mount(copy, side, flags=MS_BIND)
        here.chmod(0o700)
    if "docker root" in features:
        for capability in (2, 19, 21):  # DAC_READ_SEARCH, SYS_PTRACE, SYS_ADMIN
            checked(libc.prctl(24, capability, 0, 0, 0))
    if "no namespaces" in features:
        deny("unshare", errno.EPERM)
    if "no landlock" in features:
        deny("landlock_create_ruleset", errno.ENOSYS)
    if "user" in features:
        for path in (here, *here.rglob("*")):
            os.chown(path, ORDINARY_USER, ORDINARY_USER)
        os.setgroups([])
        os.setgid(ORDINARY_USER)
        os.setuid(ORDINARY_USER)
        os.environ["HOME"] = str(here)
    os.chdir(here)
    os.execv(command[0], command)


if __name__ == "__main__":
    main(set(sys.argv[1].split(",")), sys.argv[2:])
