"""Keeps the reports and the search for alike submissions up to date, in the background."""

import asyncio
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE

import msgspec

from checker.errors import UsageError
from checker.review.alike import Findings
from checker.review.desk import Desk

# It exists from just before a mark is saved until the reports have it, and so outlives a crash.
BEHIND_FILE = ".reports-are-behind"
_GATHERING_SECONDS = 2
_RETRY_SECONDS = 10
_WATCHING_SECONDS = 0.5


class Reports:
    def __init__(self, out: Path, tell: Callable[[str], None]) -> None:
        self.error = ""
        self._out = out
        self._tell = tell
        self._told: set[str] = set()
        self._requests = self._served = 0
        self._closing = asyncio.Event()

    @property
    def are_behind(self) -> bool:
        return self._served < self._requests or (self._out / BEHIND_FILE).exists()

    def fall_behind(self) -> None:
        (self._out / BEHIND_FILE).touch()
        self._requests += 1

    def close(self) -> None:
        if self.are_behind:
            self._say("Writing the reports…")
        self._closing.set()

    async def keep_up(self) -> None:
        """Returns after `close`, and a last try at writing them."""
        is_last = False
        while not is_last:
            with suppress(TimeoutError):
                pause = _RETRY_SECONDS if self.error else _GATHERING_SECONDS
                await asyncio.wait_for(self._closing.wait(), pause)
            is_last = self._closing.is_set()
            if self.are_behind:
                await self._write()

    async def _write(self) -> None:
        requests = self._requests
        try:
            notes = msgspec.json.decode(await _run("reports", self._out), type=list[str])
        except UsageError as error:
            self.error = str(error)
            return
        self.error, self._served = "", requests
        if requests == self._requests:
            (self._out / BEHIND_FILE).unlink(missing_ok=True)
        for note in notes:
            self._say(note)

    def _say(self, note: str) -> None:
        if note not in self._told:
            self._told.add(note)
            with suppress(OSError):  # The terminal may be gone.
                self._tell(note)


class Search:
    def __init__(self, out: Path, desk: Desk) -> None:
        self._out = out
        self._desk = desk
        self._edition = ""
        self._findings: Findings | None = None
        self.error = ""

    @property
    def findings(self) -> Findings | None:
        """None until the class, as it is now, has been searched."""
        return self._findings if self._edition == self._desk.edition else None

    async def keep_up(self) -> None:
        while True:
            if (edition := self._desk.edition) != self._edition:
                try:
                    found = msgspec.json.decode(await _run("alike", self._out), type=Findings)
                    self._findings, self.error = found, ""
                except UsageError as error:
                    self._findings, self.error = None, str(error)
                self._edition = edition
            await asyncio.sleep(_WATCHING_SECONDS)


async def watch_for_regrades(desk: Desk) -> None:
    while True:
        await asyncio.sleep(_WATCHING_SECONDS)
        with suppress(UsageError):  # A save will meet the same trouble, and report it.
            await desk.catch_up_in_background()


async def _run(job: str, out: Path) -> bytes:
    # -P keeps the current folder, which may hold students' scripts, off the import path.
    command = [sys.executable, "-P", "-X", "utf8", "-m", "checker.review.jobs", job, str(out)]
    process = await asyncio.create_subprocess_exec(
        *command,
        stdin=DEVNULL,
        stdout=PIPE,
        stderr=PIPE,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        start_new_session=True,
    )
    try:
        output, complaint = await process.communicate()
    finally:
        if process.returncode is None:
            process.kill()
            await process.wait()
    if process.returncode:
        lines = complaint.decode(errors="replace").strip().splitlines()
        raise UsageError(lines[-1] if lines else f"It ended with status {process.returncode}.")
    return output
