"""`review`."""

import sys
from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

import typer

from checker.cli.common import Json, report, warn


def review(
    out: Annotated[Path, typer.Argument(help="The folder that `grade` wrote.")] = Path("graded"),
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="The default is the first free from 8642.")
    ] = None,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Only print the address.")
    ] = False,
    json: Json = False,
) -> None:
    """Go through a graded class in the browser, and give marks and comments."""
    from checker.review.server import serve

    def announce(url: str) -> None:
        text = f"Reviewing {out} at\n\n    {url}\n\nMarks are saved as you go. Ctrl-C stops it."
        report(json, {"url": url, "port": urlsplit(url).port}, text)
        sys.stdout.flush()

    serve(out, port, not no_browser, announce, warn)
