"""The entry point. Exit codes: 0, all is well; 1, something checked is wrong; 2, unusable call."""

import atexit
import gc
import io
import os
import sys

import typer

from checker.cli import audit, author, gradescope, instructor, release, review, student
from checker.cli.common import warn
from checker.errors import UsageError

_OBJECTS_BETWEEN_COLLECTIONS = 50_000

app = typer.Typer(
    help="Check and grade exercises in probabilistic machine learning.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(instructor.demo)
app.command("list")(student.list_exercises)
app.command()(student.show)
app.command()(student.new)
app.command()(student.check)
app.command()(audit.audit)
app.command()(release.init)
app.command()(release.release)
app.command()(instructor.grade)
app.command()(gradescope.gradescope)
app.command()(review.review)
app.command()(author.verify)
app.command()(author.manual)


def main() -> None:
    # The matrices are small, and the cores are used by whole processes.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports make many objects and no garbage. Scanning them, now or at exit, is slow.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="checker")
    except UsageError as error:
        warn(f"Error: {error}")
        sys.exit(2)
    except OSError as error:
        warn(
            f"Error: {error.filename}: {error.strerror}." if error.filename else f"Error: {error}."
        )
        sys.exit(2)
