"""A verified exercise checker and autograder for probabilistic machine learning."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from checker.notebook import check, load_ipython_extension
    from checker.proof import Proof

__all__ = ["Proof", "check", "load_ipython_extension"]


def __getattr__(name: str) -> Any:
    # Lazy, because the process that forks students' code must load none of the judge.
    if name not in __all__:
        raise AttributeError(f"module 'checker' has no attribute {name!r}")
    return getattr(import_module("checker.proof" if name == "Proof" else "checker.notebook"), name)
