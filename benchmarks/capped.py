"""Runs a function in a child process that has little CPU time and memory. For Linux."""

import multiprocessing
import signal
from collections.abc import Callable
from typing import TypeVar

import psutil

Result = TypeVar("Result")


def capped(function: Callable[[], Result], seconds: int = 5, megabytes: int = 300) -> Result:
    """Its result or its exception. Passing either cap is an AssertionError."""
    ours, theirs = multiprocessing.Pipe()

    def run() -> None:
        import resource

        room = psutil.Process().memory_info().vms + megabytes * 2**20
        resource.setrlimit(resource.RLIMIT_AS, (room, room))
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.alarm(60 * seconds)  # Waiting costs no CPU.
        try:
            theirs.send((function(), None))
        except Exception as error:
            theirs.send((None, error))

    child = multiprocessing.get_context("fork").Process(target=run)
    child.start()
    theirs.close()
    result: Result
    try:
        result, error = ours.recv()
    except EOFError:
        raise AssertionError(f"It did not end within {seconds} s of CPU time.") from None
    finally:
        child.join()
        ours.close()
    assert not isinstance(error, MemoryError), f"It needed more than {megabytes} MB."
    if error:
        raise error
    return result
