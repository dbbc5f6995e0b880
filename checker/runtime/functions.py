"""The two kinds of function that can be among a part's inputs."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from .plain import plain


@dataclass(frozen=True)
class Formula:
    """A function that is sent to the student as a line of the course's own numpy."""

    source: str

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        numeric = (np.asarray(x) if isinstance(x, list | tuple) else x for x in arguments)
        return _compiled(self.source)(*numeric, **keywords)

    def __repr__(self) -> str:
        return self.source


@lru_cache(maxsize=4096)
def _compiled(source: str) -> Any:
    return eval(compile(source, "<given function>", "eval"), {"np": np})


@dataclass
class Oracle:
    """A function that stays with the grader, and answers a limited number of calls."""

    function: Callable[..., Any]
    description: str
    calls: int = 1_000  # How many are left.

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        self.calls -= 1
        if self.calls < 0:
            raise ValueError("the function that you were given was called more often than allowed")
        return self.function(*plain(arguments), **plain(keywords))

    def __repr__(self) -> str:
        return f"<{self.description}>"
