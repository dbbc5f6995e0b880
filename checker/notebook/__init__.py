"""`check` and `%%audit`, for use in a notebook."""

from checker.notebook.checking import check
from checker.notebook.display import running_shell
from checker.notebook.magic import load_ipython_extension

__all__ = ["check", "load_ipython_extension"]

if running_shell():
    load_ipython_extension(running_shell())
