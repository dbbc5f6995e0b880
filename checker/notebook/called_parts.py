"""The student's other parts that a function calls, directly or through their helpers."""

import dis
import inspect
from collections.abc import Collection, Iterator
from types import CodeType

from checker.model.part import Function
from checker.notebook.places import is_own_file
from checker.notebook.result import bare


def called_parts(function: Function, parts: Collection[str]) -> dict[str, Function]:
    found, waiting, seen = {}, [function], set()
    while waiting:
        caller = inspect.unwrap(waiting.pop())
        if not inspect.isfunction(caller) or caller in seen:
            continue
        seen.add(caller)
        if not is_own_file(caller.__code__.co_filename):
            continue
        for name in _global_names(caller.__code__):
            if callable(value := bare(caller.__globals__.get(name))):
                waiting.append(value)
                # Under an alias, a part is known by its own name.
                if (part := name if name in parts else getattr(value, "__name__", "")) in parts:
                    found[part] = value
    return {name: value for name, value in found.items() if value is not function}


def _global_names(code: CodeType) -> Iterator[str]:
    yield from (op.argval for op in dis.get_instructions(code) if op.opname == "LOAD_GLOBAL")
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _global_names(constant)
