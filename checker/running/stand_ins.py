"""Right functions that a student's code may call, for follow-through credit.

They run in processes of their own, limited and confined as a student's is, since the student
chooses their arguments.
"""

import socket
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

import msgspec

from checker.errors import UsageError
from checker.judging.judge import Judge
from checker.running.connection import INTERFERED, Connection
from checker.running.limits import MAX_PROXY_CALLS, Cause, Limits, Stopped
from checker.running.process import StudentProcess, clean_environment, home_in
from checker.running.replies import Answer, Borrow, Failed, Ready, Reply
from checker.running.scratch import scratch_folder
from checker.runtime.channel import framed
from checker.sandbox.policy import Policy, own_installation, policy_for

_LOADING_SECONDS = 120
_SIDES = ("exercises", "reference")


class StandIn:
    """One process, with the solutions of those of the judges' parts that have one."""

    def __init__(self, judges: Sequence[Judge], limits: Limits, secrets: list[Path] | None) -> None:
        self.names = {judge.part.name for judge in judges}
        self._calls = 0
        self._resources = ExitStack()
        roots = {judge.exercise.root for judge in judges}
        needs_copy = secrets is not None and _is_closed_by_modes()
        copies = {root: f"course{n}" for n, root in enumerate(roots) if needs_copy}
        scratch = self._resources.enter_context(scratch_folder(_files_of(copies)))
        parts = []
        for judge in judges:
            root, path = judge.exercise.root, judge.exercise.path
            place = scratch / copies[root] if copies else root
            parts.append((judge.part.name, str(place), str(place / path.relative_to(root))))
        self._connection = Connection(_Launcher(limits), scratch)
        self._resources.callback(self._connection.close)
        setup = {
            "parts": parts,
            "policy": None if secrets is None else vars(_policy(roots, secrets)),
            "address_space": self._connection.watch.address_space,
        }
        try:
            self._connection.watch.allow(_LOADING_SECONDS)
            self._connection.request(framed(setup))
            if not isinstance(self._connection.receive(), Ready):
                raise Stopped(Cause.CRASH, "did not answer")
        except Stopped as stopped:
            self.close()
            raise UsageError(f"The process that runs the solutions {stopped}.") from None

    def begin(self, seconds: float) -> None:
        self._calls = 0
        self._connection.watch.allow(seconds)
        self._connection.request(framed(None))

    def relay(self, message: Reply, ask_student: Callable[[bytes], Reply]) -> bytes:
        """The reply to a student's call. Until it comes, each side may call back the other."""
        depth, from_student = 0, True
        while True:
            if not isinstance(message, Borrow | Answer | Failed):
                raise Stopped(Cause.CRASH, INTERFERED)
            depth += 1 if isinstance(message, Borrow) else -1
            frame = framed(msgspec.to_builtins(message))
            if depth == 0:
                return frame
            self._calls += isinstance(message, Borrow)
            if self._calls > 10 * MAX_PROXY_CALLS:
                raise Stopped(Cause.TIME, "made too many calls")
            message = self._ask(frame) if from_student else ask_student(frame)
            from_student = not from_student

    def close(self) -> None:
        self._resources.close()

    def _ask(self, frame: bytes) -> Reply:
        self._connection.request(frame)
        return self._connection.receive()


class StandIns:
    """Starts them when first needed, and keeps them. With no `secrets`, none is confined."""

    def __init__(self, secrets: list[Path] | None = None) -> None:
        self._secrets = secrets
        self._idle: list[StandIn] = []

    @contextmanager
    def lease(self, judges: Sequence[Judge], limits: Limits) -> Iterator[StandIn]:
        """One that is left by an exception may be in mid-call, and is not used again."""
        try:
            stand_in = self._idle.pop()
        except IndexError:
            stand_in = StandIn(judges, limits, self._secrets)
        if stand_in.names != {judge.part.name for judge in judges}:
            stand_in.close()
            stand_in = StandIn(judges, limits, self._secrets)
        try:
            yield stand_in
        except BaseException:
            stand_in.close()
            raise
        self._idle.append(stand_in)

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()


class _Launcher:
    def __init__(self, limits: Limits) -> None:
        # A student's limit on memory is on top of the libraries, which this has yet to load.
        self.limits = Limits(memory_mb=limits.memory_mb + Limits.memory_mb)

    def preload(self, modules: Iterable[str]) -> None:
        """The course imports what it needs."""

    def start(self, scratch: Path) -> StudentProcess:
        ours, theirs = socket.socketpair()
        theirs.set_inheritable(sys.platform == "win32")
        start = f"from checker.running.solutions_server import main; main({theirs.fileno()})"
        with theirs:
            process = subprocess.Popen(
                [sys.executable, "-P", "-c", start],
                env=clean_environment() | home_in(scratch),
                cwd=scratch,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                close_fds=sys.platform != "win32",
                pass_fds=[] if sys.platform == "win32" else [theirs.fileno()],
                start_new_session=True,
            )
        return StudentProcess(process.pid, ours, process.wait, is_confined=False)

    def close(self) -> None:
        """Its one process ends with its connection."""


def _is_closed_by_modes() -> bool:
    """Without Landlock the course is closed to every spare user, so solutions run from a copy."""
    if sys.platform != "linux":
        return False
    from checker.sandbox import landlock

    return not landlock.abi()


def _files_of(copies: dict[Path, str]) -> dict[str, Path]:
    return {
        str(place / path.relative_to(root)): path
        for root, place in copies.items()
        for side in _SIDES
        for path in (root / side).rglob("*")
        if path.is_file() and path.suffix != ".pyc"
    }


def _policy(roots: set[Path], secrets: list[Path]) -> Policy:
    """A solution may import more of its course, or of the engine, while it runs."""
    students = policy_for(own_installation(), secrets)
    course = [root / side for root in roots for side in _SIDES]
    engine = Path(__file__).resolve().parents[1]
    return Policy([*students.readable, *map(str, [*course, engine])], students.listable)
