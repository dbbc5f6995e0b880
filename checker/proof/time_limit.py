"""A limit on CPU time for calls into sympy, which can otherwise run for minutes."""

import ctypes
import threading
import time
from collections.abc import Callable

_POLL_SECONDS = 0.05


class _OutOfTime(BaseException):
    """Not an Exception, since sympy catches those and carries on."""


def holds_within(seconds: float, test: Callable[[], bool]) -> bool:
    """The result of `test`, or False if it needs more CPU time than `seconds`."""
    # An asynchronous exception works in any thread and on any system, where a signal does not.
    interrupt = ctypes.pythonapi.PyThreadState_SetAsyncExc
    thread = ctypes.c_ulong(threading.get_ident())
    deadline = time.process_time() + seconds
    finished = threading.Event()

    def watch() -> None:
        while not finished.wait(_POLL_SECONDS):
            if time.process_time() > deadline:
                interrupt(thread, ctypes.py_object(_OutOfTime))

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        try:
            return test()
        finally:
            finished.set()
            watcher.join()
    except _OutOfTime:
        finished.set()
        return False
