"""Options and output that the subcommands share."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from checker.reports.escaping import as_json, for_terminal

if TYPE_CHECKING:
    from checker.model.course import Library

Json = Annotated[bool, typer.Option("--json", help="Print JSON, and nothing else, on stdout.")]
Courses = Annotated[
    list[Path] | None,
    typer.Option("--course", help="A folder with exercises/ and reference/, to use as well."),
]
Kernel = Annotated[
    str | None, typer.Option(metavar="NAME", help="Run notebooks in this Jupyter kernel.")
]
Workers = Annotated[
    int | None,
    typer.Option(min=1, help="How many to run at once. The default is one for each core."),
]

_SECONDS_BETWEEN_LOG_LINES = 5


def library(courses: list[Path] | None) -> "Library":
    """A course in the current folder is used without being named."""
    from checker.model.course import Library
    from checker.model.nearby import courses_near

    return Library([*(courses or []), *courses_near(Path.cwd())])


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def report(json: bool, document: Any, text: str) -> None:
    print(as_json(document) if json else for_terminal(text))


def warn(text: str) -> None:
    print(for_terminal(text), file=sys.stderr)


@contextmanager
def progress(verb: str) -> Iterator[Callable[[int, int], None]]:
    """A function to call with how many are done of how many: a bar, or lines in a log."""
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

        columns = (verb, BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
        with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
            task = bar.add_task(verb, total=None)
            yield lambda done, total: bar.update(task, completed=done, total=total)
        return
    last = time.monotonic()

    def log(done: int, total: int) -> None:
        nonlocal last
        if done == total or time.monotonic() - last > _SECONDS_BETWEEN_LOG_LINES:
            last = time.monotonic()
            warn(f"{verb} {done}/{total}")

    yield log
