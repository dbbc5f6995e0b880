"""What the kernel lets a confined process do, at each Landlock ABI and calling convention."""

import json
import os
import platform
import signal
import subprocess
import sys
from contextlib import ExitStack, closing
from pathlib import Path

import psutil
import pytest
from classroom import needs_linux
from test_sandbox import machine

from checker.running.connection import Connection
from checker.running.launchers import open_launcher
from checker.running.limits import Limits
from checker.running.scratch import scratch_folder

pytestmark = needs_linux


# Each of these changes which rights a ruleset handles.
@pytest.mark.parametrize("abi", [1, 2, 3, 4, 5, 6, 9, 10])
def test_each_abi_allows_ordinary_work_and_nothing_else(tmp_path, abi):
    from checker.sandbox import landlock

    if landlock.abi() < abi:
        pytest.skip("this kernel is older")
    probe = [sys.executable, Path(__file__).with_name("probe.py"), tmp_path]
    printed = subprocess.check_output([*machine(f"abi {abi}"), *probe], text=True)
    unconfined, *confined = map(json.loads, printed.splitlines())
    assert [name for name, worked in unconfined.items() if not worked] == []
    expected = {name: name.startswith("ordinary") for name in unconfined}
    # This shows that the kernel really acts as the older one.
    expected["move to a subfolder"] = abi > 1
    assert [[name for name in way if way[name] != expected[name]] for way in confined] == [[]] * 3


# Both ask for the process's id: as x32 does, and by `mov eax, 20; int 0x80; ret`.
OTHER_CONVENTIONS = """
import ctypes, mmap
from checker.sandbox.syscalls import restrict_syscalls
libc = ctypes.CDLL(None, use_errno=True)
page = mmap.mmap(-1, 4096, mmap.MAP_PRIVATE, prot=7)
page.write(bytes.fromhex("b814000000cd80c3"))
restrict_syscalls(False)
print(libc.syscall(0x40000000 | 39), ctypes.get_errno(), flush=True)
ctypes.CFUNCTYPE(ctypes.c_int)(ctypes.addressof(ctypes.c_char.from_buffer(page)))()
"""


@pytest.mark.skipif(platform.machine() != "x86_64", reason="these are x86's conventions")
def test_other_calling_conventions_do_not_pass_the_filter(tmp_path):
    command = [sys.executable, "-c", OTHER_CONVENTIONS]
    ran = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
    assert ran.stdout.split() == ["-1", "1"]
    if ran.returncode == -signal.SIGSEGV:
        pytest.skip("this kernel has no i386 calls")
    assert ran.returncode == -signal.SIGSYS


def started(launcher, stack):
    scratch = stack.enter_context(scratch_folder({}))
    connection = stack.enter_context(closing(Connection(launcher, scratch)))
    return psutil.Process(connection._process.pid)


def test_a_child_inherits_only_its_channel():
    with closing(open_launcher(Limits(), [], None)) as launcher, ExitStack() as stack:
        launcher.preload(["matplotlib.pyplot"])
        first, child = started(launcher, stack), started(launcher, stack)
        held = [str(path.readlink()) for path in Path(f"/proc/{child.pid}/fd").iterdir()]
        kinds = sorted(name.partition(":")[0] for name in held)
        assert kinds == [*[os.devnull] * 3, f"/proc/{child.pid}/maps", "socket"]
        assert "rw-s" not in [mapping.perms for mapping in child.memory_maps(grouped=False)]
        assert child.uids().real != first.uids().real or child.uids().real == os.getuid()


def test_children_still_start_after_the_shared_rules_are_renewed():
    from checker.running.canaries import find_breaches
    from checker.sandbox.landlock import _SCRATCHES_PER_RULESET

    with closing(open_launcher(Limits(), [], None)) as launcher:
        for _ in range(_SCRATCHES_PER_RULESET):
            with ExitStack() as stack:
                started(launcher, stack)
        assert find_breaches(launcher, [Path(__file__)]) == []
