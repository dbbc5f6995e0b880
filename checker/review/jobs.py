"""The slow work, which runs in a process of its own so that it never holds up a page."""

import os
import signal
import sys
from contextlib import redirect_stdout
from pathlib import Path

import msgspec

from checker.errors import UsageError
from checker.grading.book.gradebook import open_gradebook


def _reports(out: Path) -> object:
    from checker.reports.files import refresh_reports

    with open_gradebook(out) as book:
        return refresh_reports(book, out).notes


def _alike(out: Path) -> object:
    from checker.review.alike import search

    with open_gradebook(out) as book:
        return search(book)


def _main(job: str, out: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which waits for us.
    if sys.platform != "win32":
        os.nice(10)
    try:
        with redirect_stdout(sys.stderr):  # A course may print as it is imported.
            result = {"reports": _reports, "alike": _alike}[job](Path(out))
    except (UsageError, OSError) as error:
        sys.exit(str(error))
    sys.stdout.buffer.write(msgspec.json.encode(result))


if __name__ == "__main__":
    _main(*sys.argv[1:])
