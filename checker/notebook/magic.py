"""The cell magic `%%audit`."""

from typing import Any

from checker.notebook.display import show
from checker.reports import terminal


def audit(_line: str, cell: str) -> None:
    """Judge each step of the mathematics in this cell, which is written as in Markdown."""
    from checker.running.advice import advise

    # With no delimiter at all, the whole cell is one formula.
    is_bare = not any(
        opening in cell for opening in ("$", r"\[", r"\(", r"\begin{align", r"\begin{eq")
    )
    advice = advise([("this cell", f"$${cell.strip()}$$" if is_bare else cell)])
    if advice.summary:
        show(terminal.of_advice(advice), "advice.html", advice=advice)
    else:
        print("There is no step to check in this cell.")


def load_ipython_extension(shell: Any) -> None:
    shell.register_magic_function(audit, "cell")
