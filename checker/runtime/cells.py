"""Runs a notebook statement by statement, and keeps the functions that it defines."""

import __future__

import ast
import asyncio
import errno
import inspect
import linecache
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from .calls import describe
from .channel import Channel
from .plain import plain
from .statements import Statement, is_use_of, split
from .unattended import NotRun

# Annotations are not evaluated, so that one naming a missing import costs no function.
_FLAGS = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT | __future__.annotations.compiler_flag
_DEFINITIONS = (
    ast.FunctionDef,
    ast.ClassDef,
    ast.Assign,
    ast.AnnAssign,
    ast.TypeAlias,
    ast.Import,
    ast.ImportFrom,
)
_MAX_PROBLEMS = 200

# A statement, as the number of its cell in the request and its own number in the cell.
Position = tuple[int, int]


class Exhausted(BaseException):
    """Memory or disk ran out, and may still be held: only a fresh process can go on."""


def stop_if_exhausted(error: BaseException) -> None:
    if isinstance(error, MemoryError):
        raise Exhausted("memory")
    if isinstance(error, OSError) and error.errno in (errno.EFBIG, errno.ENOSPC, errno.EMFILE):
        raise Exhausted("files" if error.errno == errno.EMFILE else "disk")


class LoadedNotebook:
    def __init__(self, shell: Any, channel: Channel, request: dict[str, Any]) -> None:
        self.functions: dict[str, Callable[..., Any]] = {}
        self.defined_in: dict[str, list[int]] = {}
        self._shell = shell
        self._channel = channel
        self._request = request
        self._namespace = shell.user_ns
        self._folder = str(Path.cwd())
        self._files = [f"<{label}>" for label, _ in request["cells"]]
        self._problems: dict[Position, dict[str, Any]] = {}
        self._bound: dict[str, Any] = {}
        self._bound_at: dict[str, Position] = {}
        self._too_early: dict[Position, Statement] = {}

    def is_own_file(self, name: str) -> bool:
        is_helper = name.startswith(self._folder) and "-packages" not in name
        return is_helper or name in self._files

    def run(self) -> list[dict[str, Any]]:
        """Run every statement but those that the grader says to skip, and list the problems."""
        skipped = {(cell, number): why for cell, number, why in self._request["skip"]}
        for cell, (_, source) in enumerate(self._request["cells"]):
            name = self._files[cell]
            linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
            if (cell, -1) in skipped:
                self._note((cell, -1), Statement(1, ()), skipped[cell, -1])
                continue
            self._announce((cell, -1))
            for number, statement in enumerate(split(source, self._shell.transform_cell)):
                if why := statement.error or skipped.get((cell, number)):
                    self._note((cell, number), statement, why)
                elif isinstance(statement.node, _DEFINITIONS) or not self._request["hurry"]:
                    self._run((cell, number), statement)
        self._run_what_came_too_early()
        # `cavity = cavity(…)` is common, and other functions may still call it.
        self._namespace.update(self.functions)
        problems = [self._problems[position] for position in sorted(self._problems)]
        problems.sort(key=lambda problem: not problem["binds"])
        return problems[:_MAX_PROBLEMS]

    def _run_what_came_too_early(self) -> None:
        """Cells may be saved in another order than they were run in."""
        progress = True
        while progress:
            waiting, self._too_early = self._too_early, {}
            for position, statement in waiting.items():
                if all(self._bound_at.get(name, position) <= position for name in statement.binds):
                    del self._problems[position]
                    self._run(position, statement)
            progress = len(self._too_early) < len(waiting)

    def _run(self, position: Position, statement: Statement) -> None:
        self._announce(position)
        failures = self._shell.mishaps = []
        try:
            self._execute(statement, self._files[position[0]])
        except BaseException as error:
            failures.append(error)
            if isinstance(error, NameError) and isinstance(statement.node, _DEFINITIONS):
                self._too_early[position] = statement
        else:
            self._bound_at.update(dict.fromkeys(statement.binds, position))
        for failure in reversed(failures):
            stop_if_exhausted(failure)
            raised = describe(failure, self.is_own_file)
            cause = f"{raised.kind}: {raised.message}".removesuffix(": ")
            self._note(position, statement, str(failure) if isinstance(failure, NotRun) else cause)
        failures.clear()
        for name in self._request["names"]:
            value = self._namespace.get(name)
            if value is not self._bound.get(name):
                self._bound[name] = value
                if callable(value) and not is_use_of(name, statement):
                    self.functions[name] = value
                    self.defined_in.setdefault(name, []).append(position[0])

    def _execute(self, statement: Statement, file: str) -> None:
        module = ast.Module([statement.node] if statement.node else [], [])
        code = compile(module, file, "exec", _FLAGS, dont_inherit=True)
        result = eval(code, self._namespace)
        if code.co_flags & inspect.CO_COROUTINE:
            # A kernel's main thread has a running event loop already.
            with ThreadPoolExecutor(1) as helper:
                helper.submit(asyncio.run, result).result()

    def _announce(self, position: Position) -> None:
        self._channel.say("At", cell=position[0], statement=position[1])
        if self._request["lockstep"]:
            self._channel.receive()

    def _note(self, position: Position, statement: Statement, cause: str) -> None:
        self._problems[position] = {
            "cell": position[0],
            "statement": position[1],
            "line": statement.line,
            "code": plain(
                linecache.getline(self._files[position[0]], statement.line).strip()[:200]
            ),
            "cause": plain(cause),
            "binds": [name for name in statement.binds if name in self._request["names"]],
        }
