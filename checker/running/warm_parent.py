"""The process that imports the scientific libraries once, and forks a child for each submission.

Its children inherit its memory, so it never sees the course, the seed or a submission.
"""

import gc
import importlib
import json
import os
import signal
import socket
import tempfile
import traceback
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from checker.running.rehearsals import REHEARSALS
from checker.runtime.channel import framed
from checker.runtime.file_calls import mend_file_calls
from checker.runtime.serve import serve
from checker.runtime.unattended import make_unattended
from checker.sandbox.landlock import SharedLayer, abi
from checker.sandbox.linux import confine, prepare
from checker.sandbox.policy import Policy
from checker.sandbox.privileges import die_with_parent

_MAX_REQUEST = 2**20
_CHANNEL = 3


def main(descriptor: int) -> None:
    control = socket.socket(fileno=descriptor)
    shell = _shell()
    policy, layer, children = None, None, set()
    while True:
        data, descriptors, _, _ = socket.recv_fds(control, _MAX_REQUEST, 1)
        match json.loads(data or "null"):
            case {"preload": modules}:
                for module in modules:
                    with suppress(Exception):
                        REHEARSALS.get(module, id)(importlib.import_module(module))
            case {"policy": fields, "scratches": scratches}:
                policy = Policy(**fields)
                prepare()
                layer = SharedLayer(policy, Path(scratches)) if abi() else None
                mend_file_calls()
            case {"fork": request}:
                if layer:
                    layer.admit(request["scratch"])
                # Frozen objects are never scanned, so their pages stay shared with the child.
                gc.freeze()
                if (pid := os.fork()) == 0:
                    control.detach()
                    _become_student(shell, descriptors[0], policy, layer, request)
                os.close(descriptors[0])
                children.add(pid)
                control.send(str(pid).encode())
            case {"reap": pid}:
                children.discard(pid)
                control.send(str(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])).encode())
            case _:
                for pid in children:
                    with suppress(OSError):
                        os.killpg(pid, signal.SIGKILL)
                os._exit(0)


def _shell() -> Any:
    config = Config({"HistoryManager": {"enabled": False}})
    with tempfile.TemporaryDirectory() as profile:
        shell = InteractiveShell.instance(config=config, ipython_dir=profile)
    make_unattended(shell)
    return shell


def _become_student(
    shell: Any, channel: int, policy: Policy | None, layer: SharedLayer | None, request: Any
) -> NoReturn:
    try:
        os.setsid()
        if layer:
            policy = layer.enforce()
        channel = os.dup2(channel, _CHANNEL)
        # Some builds of Python close a range one number at a time, so it ends at the last in use.
        last = max(map(int, os.listdir("/proc/self/fd")))  # noqa: PTH208 - only names are needed
        os.closerange(_CHANNEL + 1, last + 1)
        os.dup2(1, 2)
        os.environ.update(request["environment"])
        tempfile.tempdir = None
        if policy:
            confine(policy, Path(request["scratch"]), request["disk_bytes"])
        else:
            die_with_parent()
        gc.enable()
        serve(shell, _CHANNEL)
    except BaseException as error:
        reason = "".join(traceback.format_exception_only(error)).strip()
        os.write(channel, framed({"type": "Failed", "kind": reason, "message": "", "where": ""}))
    finally:
        os._exit(1)
