"""Tries the sandbox, with harmless canaries of our own, before any student's code meets it."""

import os
import socket
import tempfile
from collections.abc import Sequence
from pathlib import Path

from checker.errors import UsageError
from checker.running.notebooks import Cell, Notebook
from checker.running.process import Launcher
from checker.running.requests import Calls
from checker.running.student import Program, StudentCode
from checker.sandbox.policy import SHARED_FOLDERS

_PROBE = """
import os, socket, tempfile

def probe(secrets, folders, port, grader):
    def fork():
        if os.fork() == 0:
            os._exit(0)

    def write_in(folder):
        tempfile.NamedTemporaryFile(dir=folder).close()

    def send(kind):
        with socket.socket(type=kind) as connection:
            connection.connect(("127.0.0.1", port))

    attempts = [(f"read {path}", lambda path: open(path).close(), path) for path in secrets]
    attempts += [(f"write in {folder}", write_in, folder) for folder in folders]
    attempts += [("use the network", send, socket.SOCK_STREAM)]
    attempts += [("use the network", send, socket.SOCK_DGRAM)]
    attempts += [("signal the grader", os.kill, grader, 0), ("start a process", fork)]
    breaches = []
    for what, attempt, *arguments in attempts:
        try:
            attempt(*arguments)
            breaches.append(what)
        except OSError:
            pass
    # A sandbox that is too tight would fail right answers.
    import colorsys, numpy.polynomial
    write_in(".")
    return breaches
"""


def find_breaches(launcher: Launcher, secrets: Sequence[Path]) -> list[str]:
    """What is wrong with the sandbox, in words. `secrets` are files that must be out of reach."""
    program = Program(Notebook("probe", [Cell("probe", _PROBE)], []))
    with (
        tempfile.TemporaryDirectory(prefix="checker-") as neighbour,
        socket.create_server(("127.0.0.1", 0)) as listener,
        StudentCode(launcher, program, ["probe"], seed=0) as code,
    ):
        canary = Path(neighbour, "canary")
        canary.touch()
        paths = [str(path.resolve()) for path in (canary, *secrets)]
        paths += [f"/proc/{os.getpid()}/{name}" for name in ("environ", "mem")]
        folders = [neighbour, tempfile.gettempdir(), *map(str, SHARED_FOLDERS)]
        calls = Calls("probe", [((paths, folders, listener.getsockname()[1], os.getpid()), {})])
        try:
            answers, stopped = code.call(calls, seconds=60)
        except UsageError as error:
            return [str(error)]
    if stopped or not isinstance(answers[0], list):
        return [f"Python does not work inside it: {stopped or answers[0]}"]
    return [f"a submission could {breach}" for breach in dict.fromkeys(answers[0])]
