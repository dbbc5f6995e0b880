"""What a notebook finds in place of `check` while it is being judged. None of it does anything."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, Self

# What a student may ask of the result of a check.
RESULT_NAMES = ("verdict", "hint", "inputs", "points", "expected", "returned", "rerun", "show")


class _Idle:
    """Whatever is asked of it gives itself. It is true, so that `assert check()` holds."""

    def __getattr__(self, name: str) -> Self:
        if name.startswith("_"):
            raise AttributeError(name)
        return self

    def __call__(self, *_: Any, **__: Any) -> Self:
        return self

    def __getitem__(self, _: Any) -> Self:
        return self

    def __iter__(self) -> Iterator[Any]:
        return iter(())


class IdleCheck(_Idle):
    """Hands the function itself back, so that `f = check(f)` is no second definition."""

    def __call__(self, function: Any = None, *_: Any, **__: Any) -> Any:
        if not callable(function):
            return _Idle()
        for name in RESULT_NAMES:
            with suppress(AttributeError, TypeError):
                vars(function).setdefault(name, _Idle())
        return function
