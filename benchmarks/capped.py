"""Caps and measures a function's CPU time and memory, on Linux."""

import multiprocessing
import signal
from collections.abc import Callable
from pathlib import Path

import psutil


def capped[Result](
    function: Callable[[], Result], seconds: int = 5, megabytes: int = 300
) -> Result:
    """Its result or exception, from a child process. Passing either cap is an AssertionError."""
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


def peak_megabytes() -> int:
    """The most memory that this process has held since the last call."""
    peak = Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]
    Path("/proc/self/clear_refs").write_text("5")
    return int(peak) // 1024
