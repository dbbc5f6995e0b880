"""Starts each submission in a real Jupyter kernel, through nbclient."""

import asyncio
import json
import shutil
import site
import socket
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import IO, Any

import nbformat
from jupyter_client.kernelspec import KernelSpec, KernelSpecManager, NoSuchKernel
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError

from checker import runtime
from checker.errors import UsageError, did_you_mean
from checker.running.limits import Limits
from checker.running.process import StudentProcess, clean_environment, home_in
from checker.sandbox.policy import DESCRIBE_INSTALLATION, Installation, policy_for

_STARTUP_SECONDS = 300
_OWN_KERNEL = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
# By path, since the kernel's Python need not have this package, and must not read the rest of it.
_LOAD_RUNTIME = f"""
def _load():
    import importlib.util, sys
    spec = importlib.util.spec_from_file_location("checker_runtime", {runtime.__file__!r})
    sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    importlib.import_module("checker_runtime.file_calls").mend_file_calls()
    return importlib.import_module("checker_runtime.serve").serve_in_kernel
_serve = _load()
del _load
"""


class KernelLauncher:
    """Files under `secrets` are hidden. With None, nothing is confined."""

    def __init__(self, limits: Limits, secrets: list[Path] | None, name: str | None) -> None:
        self.limits = limits
        self._spec = _spec_named(name) if name else KernelSpec(argv=_OWN_KERNEL, language="python")
        self._environment = clean_environment() | {"PYTHONUSERBASE": site.getuserbase()}
        self._python = self._interpreter()
        self._policy = None if secrets is None else policy_for(self._installation(), secrets)
        self._running: dict[int, subprocess.Popen[bytes]] = {}
        self._is_closed = False

    def preload(self, modules: Iterable[str]) -> None:
        """Each kernel imports for itself."""

    def start(self, scratch: Path) -> StudentProcess:
        if self._is_closed:
            raise UsageError("Grading was stopped.")
        ours, theirs = socket.socketpair()
        with theirs, tempfile.TemporaryFile() as log:
            try:
                kernel = asyncio.run(self._start(scratch, theirs, log))
            except (RuntimeError, OSError, CellExecutionError) as error:
                log.seek(0)
                said = (
                    ""
                    if isinstance(error, CellExecutionError)
                    else log.read().decode(errors="replace")
                )
                reason = (said or str(error)).strip().rpartition("\n")[2]
                raise UsageError(f"The Jupyter kernel did not start: {reason}") from None
        self._running[kernel.pid] = kernel
        return StudentProcess(
            kernel.pid, ours, lambda: self._running.pop(kernel.pid).wait(), bool(self._policy)
        )

    def close(self) -> None:
        self._is_closed = True
        for kernel in list(self._running.values()):
            kernel.kill()

    async def _start(
        self, scratch: Path, channel: socket.socket, log: IO[bytes]
    ) -> "subprocess.Popen[bytes]":
        manager: Any = _Manager(self._spec, lambda command: self._confined(command, scratch))
        manager.connection_file = str(scratch / ".kernel.json")
        if sys.platform != "win32":
            manager.transport, manager.ip = "ipc", str(scratch / ".k")
        cell = nbformat.v4.new_code_cell(_LOAD_RUNTIME)  # type: ignore[no-untyped-call]
        notebook = nbformat.v4.new_notebook(cells=[cell])  # type: ignore[no-untyped-call]
        client = NotebookClient(notebook, manager, startup_timeout=_STARTUP_SECONDS)
        channel.set_inheritable(True)
        await client.async_start_new_kernel(
            cwd=str(scratch),
            env=self._environment | home_in(scratch),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=log,
            **({} if sys.platform == "win32" else {"pass_fds": [channel.fileno()]}),
        )
        kernel: subprocess.Popen[bytes] = manager.provisioner.process
        try:
            messages: Any = await client.async_start_new_kernel_client()
            await client.async_execute_cell(cell, 0, store_history=False)
            messages.execute(f"_serve(get_ipython(), {channel.fileno()})", store_history=False)
            # From here on the student controls the kernel, so its Jupyter messages go unread.
            while (await messages.get_iopub_msg(_STARTUP_SECONDS))["msg_type"] != "execute_input":
                pass
            messages.stop_channels()
        except BaseException:
            kernel.kill()
            kernel.wait()
            raise
        finally:
            await manager.cleanup_resources()
        return kernel

    def _confined(self, command: list[str], scratch: Path) -> list[str]:
        command = [self._python, *command[1:]]
        if self._policy is None:
            return command
        if sys.platform == "darwin":
            from checker.sandbox import macos as system
        else:
            from checker.sandbox import linux as system
        return system.command(self._policy, scratch, self.limits.disk_bytes, command)

    def _interpreter(self) -> str:
        program = self._spec.argv[0]
        # Jupyter reads these names as the Python that it is itself running on.
        if program in ("python", "python3", f"python3.{sys.version_info.minor}"):
            return sys.executable
        return shutil.which(program) or program

    def _installation(self) -> Installation:
        command = [self._python, "-c", DESCRIBE_INSTALLATION]
        try:
            return Installation(
                *json.loads(subprocess.check_output(command, env=self._environment))
            )
        except (OSError, ValueError, subprocess.CalledProcessError):
            raise UsageError(f"The kernel's program, {self._python}, is not a Python.") from None


class _Manager(AsyncKernelManager):
    def __init__(self, spec: KernelSpec, wrap: Callable[[list[str]], list[str]]) -> None:
        super().__init__()
        self._spec, self._wrap = spec, wrap

    @property
    def kernel_spec(self) -> KernelSpec:
        return self._spec

    def format_kernel_cmd(self, extra_arguments: list[str] | None = None) -> list[str]:
        return self._wrap(super().format_kernel_cmd(extra_arguments))


def _spec_named(name: str) -> KernelSpec:
    specs = KernelSpecManager()
    try:
        return specs.get_kernel_spec(name)
    except NoSuchKernel:
        known = sorted(specs.find_kernel_specs())
        hint = did_you_mean(name, known) or f" There are: {', '.join(known)}."
        raise UsageError(f"There is no Jupyter kernel '{name}'.{hint}") from None
