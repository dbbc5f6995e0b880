"""`check` and `%%audit`, for use in a notebook."""

import functools
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from checker.errors import did_you_mean
from checker.judging.judge import Judge
from checker.judging.verdict import Status, Verdict
from checker.model.cases import fresh_seed
from checker.model.course import Library
from checker.model.nearby import courses_near
from checker.reports import terminal
from checker.reports.escaping import for_terminal
from checker.running.advice import advise


class Checked:
    """The function, to be called as before. It is true if it passed; `verdict` says why not."""

    def __init__(self, function: Callable[..., Any], verdict: Verdict) -> None:
        functools.update_wrapper(self, function, updated=())
        self._function = function
        self.verdict = verdict

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self._function(*arguments, **keywords)

    def __bool__(self) -> bool:
        return self.verdict.passed

    def __repr__(self) -> str:
        return f"<{self.verdict.part}: {self.verdict.status}>"

    def _ipython_display_(self) -> None:
        """`check` has shown the verdict already."""


def check(function: Callable[..., Any]) -> Checked:
    """Judge a function on fresh inputs, as the part with its name, and show the verdict.

    Write `check(f)`, or put `@check` above the definition.
    """
    if not callable(function):
        raise TypeError("check takes the function itself: write check(f), not check(f(...)).")
    verdict = _judge(function, _name_of(function, sys._getframe(1).f_globals))
    _show(terminal.of_verdict(verdict), verdict=verdict)
    return Checked(function, verdict)


def _name_of(function: Callable[..., Any], namespace: dict[str, Any]) -> str:
    """Its own name, or for a lambda or an alias the part's name to which it is bound."""
    own = getattr(function, "__name__", type(function).__name__)
    parts = _library().by_part
    bound = (name for name, value in namespace.items() if value is function and name in parts)
    return own if own in parts else next(bound, own)


def _judge(function: Callable[..., Any], name: str) -> Verdict:
    parts = _library().by_part
    if name not in parts:
        hint = did_you_mean(name, parts) or " `checker list` shows the names."
        return Verdict("", name, Status.MISSING, f"No exercise has a part with this name.{hint}")
    part = parts[name].solved_part(name)
    return Judge(parts[name], part, fresh_seed()).judge_function(function, _is_own_file)


@functools.cache
def _library() -> Library:
    return Library(courses_near(Path.cwd()))


def _is_own_file(name: str) -> bool:
    return not name.startswith((str(Path(__file__).parent), sys.prefix, sys.base_prefix, "<frozen"))


def audit(_line: str, cell: str) -> None:
    """Judge each step of the mathematics in this cell, which is written as in Markdown."""
    # With no delimiter at all, the whole cell is one formula.
    is_bare = not any(
        opening in cell for opening in ("$", r"\[", r"\(", r"\begin{align", r"\begin{eq")
    )
    advice = advise([("this cell", f"$${cell.strip()}$$" if is_bare else cell)])
    if advice.summary:
        _show(terminal.of_advice(advice), advice=advice)
    else:
        print("There is no step to check in this cell.")


def load_ipython_extension(shell: Any) -> None:
    shell.register_magic_function(audit, "cell")


def _shell() -> Any:
    return ipython.get_ipython() if (ipython := sys.modules.get("IPython")) else None


def _show(text: str, **shown: object) -> None:
    if hasattr(_shell(), "kernel"):
        from checker.reports.pages import render

        bundle = {
            "text/plain": for_terminal(text),
            "text/html": render("cell_output.html", **shown),
        }
        sys.modules["IPython"].display.display(bundle, raw=True)
    else:
        print(for_terminal(text))


if _shell():
    load_ipython_extension(_shell())
