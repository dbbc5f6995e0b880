"""A limit on CPU time for code in this process: a call into sympy, or a student's loop."""

import ctypes
import threading
import time
from collections.abc import Callable

_POLL_SECONDS = 0.05


class OutOfTime(BaseException):
    """Not an Exception, since sympy catches those and carries on."""


def holds_within(seconds: float, test: Callable[[], bool]) -> bool:
    """The result of `test`, or False if it needs more CPU time than `seconds`."""
    # An asynchronous exception works in any thread and on any system, where a signal does not.
    interrupt = ctypes.pythonapi.PyThreadState_SetAsyncExc
    thread = ctypes.c_ulong(threading.get_ident())
    deadline, earliest = time.process_time() + seconds, time.monotonic() + seconds
    finished = threading.Event()

    def watch() -> None:
        while not finished.wait(_POLL_SECONDS):
            # Idle BLAS threads spin, and so CPU time alone may run many times too fast.
            if time.process_time() > deadline and time.monotonic() > earliest:
                interrupt(thread, ctypes.py_object(OutOfTime))

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        try:
            return test()
        finally:
            finished.set()
            watcher.join()
    except OutOfTime:
        finished.set()
        return False
