"""Adapts an IPython shell to a notebook that nobody is watching."""

import builtins
import concurrent.futures
import getpass
import io
import multiprocessing.pool
import os
import pdb
import sys
import types
from collections.abc import Callable
from typing import Any

from .stand_in import IdleCheck
from .statements import CARRY_ON

_SHELL_MAGICS = ("pip", "conda", "mamba", "micromamba", "uv", "sx", "system")
_SHELL_CELL_MAGICS = ("bash", "sh", "script", "sx", "system", "!", "python", "python3", "cmd")
_MAX_WORKERS = 4


class NotRun(RuntimeError):
    """Something that a notebook cannot do while it is being judged."""


def make_unattended(shell: Any) -> None:
    def no_input(*_: Any, **__: Any) -> str:
        raise NotRun("nobody is there to type input")

    def no_commands(*_: Any, **__: Any) -> list[str]:
        # In Jupyter a command that fails raises nothing, so the code round it goes on.
        shell.mishaps.append(NotRun("shell commands are not run"))
        return []

    def ignore(*_: Any, **__: Any) -> None:
        return None

    # Failures after which a statement went on.
    shell.mishaps = []
    shell.db = {}  # Its profile folder is gone.
    shell.system = shell.getoutput = no_commands
    for name in _SHELL_MAGICS:
        shell.register_magic_function(no_commands, "line", name)
    for name in _SHELL_CELL_MAGICS:
        shell.register_magic_function(no_commands, "cell", name)
    for name in ("timeit", "debug", "pdb"):
        shell.register_magic_function(ignore, "line", name)
    shell.register_magic_function(ignore, "cell", "audit")
    shell.enable_matplotlib = lambda gui=None: ("inline", "agg")
    shell.display_formatter.format = lambda *_, **__: ({}, {})
    shell.user_ns.update(exit=sys.exit, quit=sys.exit)

    vars(builtins).update(get_ipython=lambda: shell, input=no_input)
    vars(builtins)[CARRY_ON] = lambda: shell.mishaps.append(sys.exc_info()[1])
    vars(getpass).update(getpass=builtins.input)
    sys.breakpointhook = ignore
    vars(pdb).update(set_trace=ignore)
    sys.stdout, sys.stderr = _sink(), _sink()
    # A thread that was left spinning must not hold up the functions that are being judged.
    sys.setswitchinterval(1e-4)
    _replace_checker()
    _run_pools_on_threads()


class _Nowhere(io.RawIOBase):
    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        return len(data)

    def fileno(self) -> int:
        return 1


def _sink() -> io.TextIOWrapper:
    return io.TextIOWrapper(io.BufferedWriter(_Nowhere()), encoding="utf-8", errors="replace")


def _replace_checker() -> None:
    """`check(f)` and `@check` were for self-checking. Here they only hand the function back."""
    for name in [name for name in sys.modules if name.partition(".")[0] == "checker"]:
        del sys.modules[name]
    stand_in = sys.modules["checker"] = sys.modules["checker.notebook"] = types.ModuleType(
        "checker"
    )
    vars(stand_in).update(check=IdleCheck(), Proof=_IdleProof)


class _IdleProof:
    """A student's own proof earns no marks, so its steps are not tried."""

    def __getattr__(self, name: str) -> Callable[..., None]:
        return lambda *_, **__: None


def _run_pools_on_threads() -> None:
    """The sandbox allows no second process, but code that maps over a pool can still be right."""

    class Notifier:
        """The queue that even a ThreadPool makes, without the locks that need shared memory."""

        def __init__(self) -> None:
            self._reader, writer = multiprocessing.Pipe(duplex=False)
            self.put, self.get = writer.send, self._reader.recv

        def empty(self) -> bool:
            return not self._reader.poll()

    class Pool(multiprocessing.pool.ThreadPool):
        def __init__(self, processes: Any = None, initializer: Any = None, initargs: Any = ()):
            base: Any = multiprocessing.pool.Pool
            context = types.SimpleNamespace(SimpleQueue=Notifier)
            base.__init__(self, _MAX_WORKERS, initializer, initargs, context=context)

    class Executor(concurrent.futures.ThreadPoolExecutor):
        def __init__(self, max_workers: Any = None, mp_context: Any = None, *a: Any, **k: Any):
            super().__init__(_MAX_WORKERS, "", *a, **k)

    vars(multiprocessing).update(Pool=Pool)
    vars(concurrent.futures).update(ProcessPoolExecutor=Executor)
    os.environ["JOBLIB_MULTIPROCESSING"] = "0"
