"""Finds the functions of a course that a solution or a verifier is made of."""

from collections.abc import Iterator
from types import CodeType, FunctionType


def with_helpers(solution: object) -> list[FunctionType]:
    """The solution, and then each function or method of `reference/` that it may call."""
    found: dict[FunctionType, None] = {}
    if isinstance(solution, FunctionType):
        _visit(solution, ".".join(solution.__module__.split(".")[:2]), found)
    return list(found)


def with_all_helpers(function: object) -> list[FunctionType]:
    """The same from both folders of the course, and through caches."""
    found: dict[FunctionType, None] = {}
    waiting = [function]
    while waiting:
        known = len(found)
        _visit(waiting.pop(), function.__module__.partition(".")[0], found)
        for user in [*found][known:]:
            named = (user.__globals__.get(name) for name in _names(user.__code__))
            waiting += filter(None, (getattr(value, "__wrapped__", None) for value in named))
    return list(found)


def _visit(value: object, package: str, found: dict[FunctionType, None]) -> None:
    if isinstance(value, type) and value.__module__.startswith(package):
        for member in vars(value).values():
            _visit(getattr(member, "fget", None) or getattr(member, "func", member), package, found)
    if not isinstance(value, FunctionType) or value in found:
        return
    # Generated methods, such as a dataclass's, have no source.
    if (value.__module__ or "").startswith(package) and value.__code__.co_filename[0] != "<":
        found[value] = None
        named = (value.__globals__.get(name) for name in _names(value.__code__))
        for helper in (*named, *(value.__defaults__ or ())):
            _visit(helper, package, found)


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)
