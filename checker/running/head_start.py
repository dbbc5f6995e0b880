"""Starts the launcher for a student's own file, before anything slow has been imported here."""

from contextlib import suppress
from pathlib import Path

from checker.running.launchers import open_launcher
from checker.running.limits import Limits
from checker.running.notebooks import Unreadable, read_notebook
from checker.running.process import Launcher


def launcher_for(path: Path, kernel: str | None) -> Launcher:
    """It is the user's own code, so it runs unconfined. Importing its libraries takes longest."""
    launcher = open_launcher(Limits(), None, kernel)
    with suppress(Unreadable):
        launcher.preload(read_notebook(path).slow_imports())
    return launcher
