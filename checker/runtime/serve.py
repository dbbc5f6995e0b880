"""Loads one notebook and answers the grader's calls, until the process is killed."""

import os
import random
import socket
import sys
import threading
import warnings
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from .borrowing import Peer
from .calls import call, describe
from .cells import Exhausted, LoadedNotebook, stop_if_exhausted
from .channel import Channel
from .plain import plain
from .substitution import substituted
from .unattended import make_unattended
from .wire import decode_inputs, encode

# Kept here, since notebooks write `np.random.seed = 0`.
_SEED_PYTHON, _SEED_NUMPY = random.seed, np.random.seed


def serve(shell: Any, descriptor: int) -> None:
    """Never returns. `shell` must have been through `make_unattended`."""
    server, channel = os.getpid(), Channel(socket.socket(fileno=descriptor))
    if hasattr(os, "register_at_fork"):
        # Outside the sandbox a notebook can fork, and the copy must not answer too.
        os.register_at_fork(after_in_child=lambda: os.close(descriptor))
    try:
        channel.say("Ready")
        request = channel.receive()
        _prepare(request)
        notebook = LoadedNotebook(shell, channel, request)
        problems = notebook.run()
        channel.say("Loaded", defined_in=notebook.defined_in, problems=problems)
        while True:
            borrowed, calls = channel.receive(), channel.receive()
            # A part's luck must not depend on which other parts were called before it.
            _reseed(request["seed"])
            with substituted(notebook.functions, borrowed, shell.user_ns, Peer(channel)):
                for case in calls["cases"]:
                    _answer(channel, notebook, notebook.functions[calls["name"]], case)
    except Exhausted as resource:
        reason = str(resource)
    except MemoryError:
        reason = "memory"
    except BaseException:
        os._exit(1)
    with suppress(BaseException):
        shell.user_ns.clear()
        if os.getpid() == server:
            channel.say("Exhausted", resource=reason)
    os._exit(1)


def serve_in_kernel(shell: Any, descriptor: int) -> None:
    make_unattended(shell)
    serve(shell, descriptor)


def limit_address_space(size: int) -> None:
    """Irreversible, so it is set before any of the student's code runs."""
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_AS, (size, size))


def _prepare(request: dict[str, Any]) -> None:
    limit_address_space(request["address_space"])
    Path(request["folder"]).mkdir(parents=True, exist_ok=True)
    os.chdir(request["folder"])
    sys.path.insert(0, str(Path.cwd()))
    sys.dont_write_bytecode = True
    sys.argv = ["notebook"]
    if script := request["script"]:
        sys.modules["__main__"].__file__ = str(Path(script).absolute())
    _reseed(request["seed"])


def _reseed(seed: int) -> None:
    _SEED_PYTHON(seed)
    _SEED_NUMPY(seed % 2**32)
    if sympy_random := sys.modules.get("sympy.core.random"):
        sympy_random.seed(seed)


def _answer(
    channel: Channel, notebook: LoadedNotebook, function: Callable[..., Any], case: Any
) -> None:
    one_at_a_time = threading.Lock()

    def proxy(number: int) -> Callable[..., Any]:
        def ask(*arguments: Any, **keywords: Any) -> Any:
            with one_at_a_time:
                channel.say("Ask", proxy=number, arguments=encode(plain((arguments, keywords))))
                reply = channel.receive()
            if "error" in reply:
                raise ValueError(reply["error"])
            return decode_inputs(reply["value"], proxy)

        return ask

    try:
        arguments, probes = decode_inputs(case, proxy)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            answer = encode(call(function, arguments, probes))
    except BaseException as error:
        stop_if_exhausted(error)
        channel.say("Failed", **vars(describe(error, notebook.is_own_file)))
    else:
        channel.say("Answer", value=answer)
