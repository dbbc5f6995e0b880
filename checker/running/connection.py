"""The grader's end of the socket to one student's process, which may say or do anything."""

import signal
import time
from contextlib import suppress
from pathlib import Path

import msgspec
import psutil

from checker.errors import UsageError
from checker.running.limits import MEGABYTE, Cause, Stopped
from checker.running.process import Launcher
from checker.running.replies import Borrow, Exhausted, Failed, Ready, Reply, read_reply
from checker.running.watch import Watch
from checker.runtime.channel import LENGTH

# For all the replies to one request.
MAX_REPLY_BYTES = 64 * MEGABYTE
MAX_REPLY_ITEMS = 2_000_000
_TICK_SECONDS = 0.05
_STARTUP_SECONDS = 300

INTERFERED = "interfered with the grader"
SENT_TOO_MUCH = "sent back far more data than an answer holds"


class Connection:
    """Each method raises `Stopped` when the process dies, or passes a limit."""

    def __init__(self, launcher: Launcher, scratch: Path) -> None:
        self._process = launcher.start(scratch)
        self._socket = self._process.connection
        self._exit_code: int | None = None
        self._buffer = bytearray()
        self._bytes = self._items = 0
        self._next_check = time.monotonic() + _TICK_SECONDS
        self._await_ready()
        self.watch = Watch(self._process.pid, scratch, launcher.limits)
        self._socket.settimeout(_TICK_SECONDS)

    def close(self) -> int:
        """End the process, and give its exit code."""
        if self._exit_code is None:
            self._exit_code = self._process.end()
        return self._exit_code

    def request(self, frame: bytes) -> None:
        self._bytes = self._items = 0
        self.send(frame)

    def send(self, frame: bytes) -> None:
        rest = memoryview(frame)
        while rest:
            try:
                rest = rest[self._socket.send(rest) :]
            except TimeoutError:
                self._check(_TICK_SECONDS)
            except OSError:
                raise self._death() from None

    def receive(self) -> Reply:
        (length,) = LENGTH.unpack(self._read(LENGTH.size))
        self._bytes += length + LENGTH.size
        if self._bytes <= MAX_REPLY_BYTES:
            body = self._read(length)
            self._items += (items := 1 + body.count(b",") + body.count(b"["))
        if self._bytes > MAX_REPLY_BYTES or self._items > MAX_REPLY_ITEMS:
            raise Stopped(Cause.CRASH, SENT_TOO_MUCH)
        try:
            reply: Reply = read_reply(body)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            raise Stopped(Cause.CRASH, INTERFERED) from None
        if isinstance(reply, Exhausted):
            raise self.watch.out_of(reply.resource)
        if isinstance(reply, Borrow):
            # It is passed on and not kept. An optimiser sends its data with every call.
            self._bytes, self._items = self._bytes - length - LENGTH.size, self._items - items
        return reply

    def _read(self, count: int) -> bytearray:
        while len(self._buffer) < count:
            try:
                data = self._socket.recv(2**18)
            except TimeoutError:
                self._check(_TICK_SECONDS)
                continue
            except OSError:
                data = b""
            if not data:
                raise self._death()
            self._buffer += data
            if time.monotonic() > self._next_check:
                self._check(0.0)
        data_read = self._buffer[:count]
        del self._buffer[:count]
        return data_read

    def _check(self, silence: float) -> None:
        self._next_check = time.monotonic() + _TICK_SECONDS
        with suppress(psutil.NoSuchProcess):
            self.watch.check_time(silence)
            self.watch.check_build_up()

    def _death(self) -> Stopped:
        code = self.close()
        how = f"signal {-code}, {signal.strsignal(-code)}" if code < 0 else f"exit code {code}"
        return Stopped(Cause.CRASH, f"ended the Python process ({how})")

    def _await_ready(self) -> None:
        """No student's code has run yet, so a failure here is ours and must not become a mark."""
        self._socket.settimeout(_STARTUP_SECONDS)
        try:
            with self._socket.makefile("rb") as incoming:
                reply = read_reply(incoming.read(int.from_bytes(incoming.read(LENGTH.size))))
        except (OSError, msgspec.DecodeError):
            reply = Failed("it did not answer", "", "")
        if not isinstance(reply, Ready):
            reason = reply.kind if isinstance(reply, Failed) else reply
            raise UsageError(f"A process for a notebook failed ({self.close()}): {reason}")
