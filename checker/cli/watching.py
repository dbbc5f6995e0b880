"""`check --watch`."""

import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from checker.errors import UsageError
from checker.reports import self_check
from checker.reports.escaping import as_json, for_terminal
from checker.running.marking import Marked
from checker.running.saves import saves


def check_on_each_save(file: Path, check: Callable[[], Marked], json: bool) -> int:
    """Until Ctrl-C. Gives the exit code of the last check. JSON is one line for each."""
    if not file.is_file():
        raise UsageError(f"There is no file {file}.")
    code = 0
    with suppress(KeyboardInterrupt):
        for _ in saves(file):
            try:
                marked = check()
                code = int(not self_check.is_all_well(marked.verdicts))
                document, text = self_check.document_of(marked), self_check.text_of(marked)
            except UsageError as problem:
                # The file may be half written, and the next save may mend it.
                code, document, text = 2, {"parts": [], "error": str(problem)}, str(problem)
            if json:
                print(as_json(document).replace("\n", ""), flush=True)
            else:
                _show(file, text)
    return code


def _show(file: Path, text: str) -> None:
    if sys.stdout.isatty():
        from rich.console import Console

        Console().clear()
    footer = f"Checked at {time.strftime('%H:%M:%S')}. Watching {file}; Ctrl-C stops."
    print(for_terminal(f"{text}\n{footer}\n"), flush=True)
