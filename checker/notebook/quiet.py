"""Keeps what a function prints and draws from being shown once for every case."""

import io
import sys
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout

from checker.notebook.display import running_shell

_MAX_CHARACTERS = 1_500
_MAX_LINES = 20


class Printed(io.StringIO):
    """Keeps only the beginning, since an endless loop may print too."""

    def write(self, text: str) -> int:
        if self.tell() <= _MAX_CHARACTERS:
            super().write(text[: _MAX_CHARACTERS + 1])
        return len(text)

    def take(self) -> str:
        """What was printed since the last time."""
        whole = self.getvalue()
        self.truncate(self.seek(0))
        kept = "".join(whole[:_MAX_CHARACTERS].splitlines(keepends=True)[:_MAX_LINES])
        return kept.rstrip() + ("" if kept == whole else "\n…")


@contextmanager
def quietly() -> Iterator[Printed]:
    """As in grading, warnings and `breakpoint()` do nothing."""
    printed, figures = Printed(), _open_figures()
    with ExitStack() as stack:
        stack.enter_context(warnings.catch_warnings(action="ignore"))
        if running_shell():
            from IPython.utils.capture import capture_output

            stack.enter_context(capture_output(stdout=False, stderr=False))
        stack.enter_context(redirect_stdout(printed))
        stack.enter_context(redirect_stderr(printed))
        hook, sys.breakpointhook = sys.breakpointhook, lambda *_, **__: None
        try:
            yield printed
        finally:
            sys.breakpointhook = hook
            for number in _open_figures() - figures:
                sys.modules["matplotlib.pyplot"].close(number)


def _open_figures() -> set[int]:
    pyplot = sys.modules.get("matplotlib.pyplot")
    return set(pyplot.get_fignums()) if pyplot else set()
