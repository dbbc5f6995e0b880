"""One student's code, kept running through whatever it does to its process.

A statement that hangs or kills the process is remembered. The notebook is then run again in a
fresh process without it, so that it costs only the parts that need it.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from checker.running.connection import INTERFERED, Connection
from checker.running.exchange import Exchange
from checker.running.limits import Cause, Stopped
from checker.running.notebooks import Notebook
from checker.running.process import Launcher
from checker.running.replies import At, Loaded
from checker.running.requests import Calls, Loan
from checker.running.scratch import scratch_folder
from checker.runtime.channel import framed

# Once a submission has used its time, only definitions run, and each cell gets this long.
_HURRIED_CELL_SECONDS = 5.0
# A restart is charged at least this, so that endless crashes run out of time too.
_RESTART_SECONDS = 1.0


@dataclass(frozen=True)
class Program:
    """`files` are copied to the scratch folder. `folder` is relative to it, or absolute."""

    notebook: Notebook
    files: Mapping[str, Path] = field(default_factory=dict)
    folder: Path = Path()

    def with_data(self, data: Mapping[str, Path]) -> "Program":
        """These go beside the notebook, in the place of any that the student put there."""
        ours = {self.folder / name: path for name, path in data.items()}
        taken = {folder for name in ours for folder in (name, *name.parents)}
        files = {
            name: path
            for name, path in self.files.items()
            if Path(name) not in taken and ours.keys().isdisjoint(Path(name).parents)
        }
        return replace(self, files=files | {name.as_posix(): ours[name] for name in ours})

    def may_call_any(self, names: Iterable[str]) -> bool:
        """False if the code has none of these names but where it defines them."""
        code = "\n".join(cell.source for cell in self.notebook.code)
        has_helpers = any(name.endswith(".py") for name in self.files) or self.folder.is_absolute()
        return has_helpers or any(re.search(rf"(?<!def )\b{name}\b", code) for name in names)


class StudentCode:
    def __init__(
        self, launcher: Launcher, program: Program, names: Sequence[str], seed: int
    ) -> None:
        self.fatal: dict[tuple[int, int], Stopped] = {}
        self.was_hurried = False
        self.defined: set[str] = set()
        self.stopped_parts: set[str] = set()
        self._launcher = launcher
        self.limits = launcher.limits
        self.program = program
        self._names = list(names)
        self._seed = seed
        self._lockstep = False
        self._spent = 0.0
        self._position: tuple[int, int] | None = None
        self._resources = ExitStack()
        self._running: tuple[Connection, Loaded] | None = None

    def __enter__(self) -> Self:
        self._launcher.preload(self.program.notebook.slow_imports())
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()

    def load(self) -> Loaded:
        """Run the notebook, unless it is running. Raises `Stopped` if it cannot be got through."""
        loaded = self._ensure_running()[1]
        self.defined = set(loaded.defined_in)
        return loaded

    def afresh(self) -> "StudentCode":
        """The same code, for another process, with what is known of the statements that kill it."""
        self._stop()
        other = StudentCode(self._launcher, self.program, self._names, self._seed)
        other.fatal, other._spent = dict(self.fatal), self._spent * self.was_hurried
        return other

    def call(
        self, calls: Calls, seconds: float, loan: Loan | None = None
    ) -> tuple[list[Any], Stopped | None]:
        """An answer or a `Raised` for each case, up to the one on which it was stopped."""
        answers: list[Any] = []
        loan = loan or Loan()
        try:
            connection, loaded = self._ensure_running()
            if not loaded.defined_in.keys() >= {calls.name, *loan.outputs}:
                raise Stopped(Cause.CRASH, "was not defined when the notebook had to be run again")
            connection.watch.allow(seconds)
            connection.request(framed(loan.outputs) + calls.frame)
            exchange = Exchange(connection, calls, loan)
            while len(answers) < calls.count:
                answers.append(exchange.next_answer())
            connection.watch.check_build_up()
        except Stopped as stopped:
            self._stop()
            self.stopped_parts.add(calls.name)
            return answers, stopped
        return answers, None

    def _ensure_running(self) -> tuple[Connection, Loaded]:
        while self._running is None:
            if self._spent > 2 * self.limits.submission_seconds + _HURRIED_CELL_SECONDS:
                raise Stopped(Cause.TIME, "was not reached: the notebook used up all its time")
            self.was_hurried = self._spent > self.limits.submission_seconds
            try:
                self._running = self._run_notebook()
            except Stopped as stopped:
                self._stop()
                self._blame(stopped)
        return self._running

    def _blame(self, stopped: Stopped) -> None:
        if stopped.cause is Cause.BUILD_UP and not self._lockstep:
            self._lockstep = True  # Run again, measuring after each statement.
        elif self._position is not None:
            self.fatal[self._position] = stopped

    def _run_notebook(self) -> tuple[Connection, Loaded]:
        scratch = self._resources.enter_context(scratch_folder(self.program.files))
        connection = Connection(self._launcher, scratch)
        self._resources.callback(self._release, connection)
        self._position, cell = None, None
        seconds = self.limits.cell_seconds
        seconds = min(seconds, _HURRIED_CELL_SECONDS) if self.was_hurried else seconds
        total = (1 + self.was_hurried) * self.limits.submission_seconds
        connection.watch.allow(seconds)
        connection.request(self._load_request(connection, scratch))
        while isinstance(reply := connection.receive(), At):
            if self._lockstep:
                connection.watch.check_build_up()
                connection.send(framed(None))
            self._position = reply.cell, reply.statement
            if reply.cell != cell:
                cell = reply.cell
                connection.watch.allow(seconds)
                if self._spent + connection.watch.spent > total:
                    self._position = None
                    raise Stopped(Cause.TIME, "ran out of time")
        if not isinstance(reply, Loaded) or not self._is_plausible(reply):
            raise Stopped(Cause.CRASH, INTERFERED)
        connection.watch.check_build_up()
        return connection, reply

    def _load_request(self, connection: Connection, scratch: Path) -> bytes:
        notebook = self.program.notebook
        return framed(
            {
                "cells": [(cell.label, cell.source) for cell in notebook.code],
                "names": self._names,
                "skip": [(*position, f"it {why}") for position, why in self.fatal.items()],
                "hurry": self.was_hurried,
                "lockstep": self._lockstep,
                "seed": self._seed,
                "folder": str(scratch / self.program.folder),
                "script": notebook.name if notebook.is_script else "",
                "address_space": connection.watch.address_space,
            }
        )

    def _is_plausible(self, loaded: Loaded) -> bool:
        cells = [problem.cell for problem in loaded.problems]
        cells += [cell for places in loaded.defined_in.values() for cell in places or [-1]]
        in_range = all(0 <= cell < len(self.program.notebook.code) for cell in cells)
        return in_range and loaded.defined_in.keys() <= set(self._names)

    def _release(self, connection: Connection) -> None:
        self._spent += max(connection.watch.spent, _RESTART_SECONDS)
        connection.close()

    def _stop(self) -> None:
        self._running = None
        self._resources.close()
