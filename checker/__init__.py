"""A verified exercise checker and autograder for probabilistic machine learning."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from checker.notebook import check

__all__ = ["check"]


def __getattr__(name: str) -> Callable[..., Any]:
    # Lazy, because the process that forks students' code must load none of the judge.
    if name == "check":
        from checker.notebook import check

        return check
    raise AttributeError(f"module 'checker' has no attribute {name!r}")
