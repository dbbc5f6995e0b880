"""Shows a result: typeset in a notebook, and as plain text elsewhere."""

import sys
from typing import Any

from checker.reports.escaping import for_terminal


def running_shell() -> Any:
    return ipython.get_ipython() if (ipython := sys.modules.get("IPython")) else None


def is_typeset() -> bool:
    """JupyterLab, VS Code and Colab all run a kernel. IPython in a terminal does not."""
    return hasattr(running_shell(), "kernel")


def show(text: str, template: str, /, **values: object) -> None:
    if is_typeset():
        from checker.reports.pages import render

        html = render("cell_output.html", body=template, **values)
        bundle = {"text/plain": for_terminal(text), "text/html": html}
        sys.modules["IPython"].display.display(bundle, raw=True)
    else:
        # A Windows console or pipe may have no ✓.
        encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
        print(for_terminal(text).encode(encoding, "backslashreplace").decode(encoding))
