"""Runs a command as if on another kind of machine: `python machines.py FEATURE,… COMMAND…`.

Mounts are made in a namespace of this process's own, so the real machine is unchanged.
"""

import ctypes
import errno
import os
import shutil
import stat
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

import seccompy

from checker.sandbox.policy import SHARED_FOLDERS

ORDINARY_USER = 54321
CLONE_NEWNS, MS_BIND, MS_REC, MS_PRIVATE = 0x20000, 0x1000, 0x4000, 0x40000
# Not among them: DAC_READ_SEARCH (2), SYS_PTRACE (19) and SYS_ADMIN (21).
DOCKER_CAPABILITIES = {0, 1, 3, 4, 5, 6, 7, 8, 10, 13, 18, 27, 29, 31}
CHECKOUT = Path(__file__).resolve().parents[1]
libc = ctypes.CDLL(None, use_errno=True)


def checked(result):
    if result:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


def mount(source, target, kind="", flags=0, options=""):
    checked(libc.mount(*map(os.fsencode, (source, target, kind)), flags, options.encode()))


def remount(needed, cover, mode="755"):
    """Cover a folder with an empty one, in which only the needed paths reappear."""
    kept = {path: os.open(path, os.O_PATH) for path in needed if path.is_relative_to(cover)}
    mount("tmpfs", cover, "tmpfs", options=f"mode={mode}")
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


def run_at_abi(abi, command):
    """Every process is told this version, so it asks the kernel to handle only those rights."""
    rules = seccompy.Filter(flags=seccompy.FilterFlag.NEW_LISTENER)
    rules.notify("landlock_create_ruleset", args=[(2, seccompy.CmpOp.MASKED_EQ, 1, 1)])
    listener = rules.load()

    def answer():
        while True:
            with suppress(OSError):  # The asker was killed.
                listener.respond(listener.recv().id, val=abi)

    threading.Thread(target=answer, daemon=True).start()
    os._exit(subprocess.run(command).returncode)


def main(features, command):
    here = Path.cwd()
    # Python may be started through a link, and must then be found at both of its ends.
    prefixes = [Path(sys.base_prefix), Path(sys.prefix)]
    needed = sorted({*prefixes, *map(Path.resolve, prefixes), CHECKOUT, here})
    if {"user", "closed modes", "open modes"} & features:
        open_the_way_to(needed)
    # Closed as the Dockerfile sets them, or open but free to be changed, as in any container.
    if {"closed modes", "open modes"} & features:
        is_open = "open modes" in features
        for shared in filter(Path.is_dir, SHARED_FOLDERS):
            remount(needed, shared, "1777" if is_open else "755")
        for side in (CHECKOUT / "exercises", CHECKOUT / "reference"):
            copy = shutil.copytree(side, here / "copies" / side.name)
            copy.chmod(0o755 if is_open else 0o700)
            mount(copy, side, flags=MS_BIND)
        here.chmod(0o755 if is_open else 0o700)
    if "docker root" in features:
        last = int(Path("/proc/sys/kernel/cap_last_cap").read_text())
        for capability in set(range(last + 1)) - DOCKER_CAPABILITIES:
            checked(libc.prctl(24, capability, 0, 0, 0))
    if "no namespaces" in features:
        deny("unshare", errno.EPERM)
    if "no landlock" in features:
        deny("landlock_create_ruleset", errno.ENOSYS)
    if "landlock refused" in features:
        deny("landlock_create_ruleset", errno.EPERM)
    if "user" in features:
        for path in (here, *here.rglob("*")):
            os.chown(path, ORDINARY_USER, ORDINARY_USER)
        os.setgroups([])
        os.setgid(ORDINARY_USER)
        os.setuid(ORDINARY_USER)
        os.environ["HOME"] = str(here)
    os.chdir(here)
    for feature in features:
        if feature.startswith("abi "):
            run_at_abi(int(feature.removeprefix("abi ")), command)
    os.execv(command[0], command)


if __name__ == "__main__":
    main(set(sys.argv[1].split(",")), sys.argv[2:])
