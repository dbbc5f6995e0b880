"""The typed stub that a student starts from."""

from collections import abc
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin

import numpy as np

from checker.model.answers import bare, is_named_tuple, outputs_of
from checker.model.part import Part

STUB_IMPORTS = "from collections.abc import Callable\n\nimport numpy as np"
_LINE_LENGTH = 88


def stub_source(part: Part) -> str:
    """Source code with the part's signature and statement, and no answer."""
    parameters = [f"{name}: {spelled_type(part.annotations[name])}" for name in part.signature]
    returns = spelled_type(part.annotations["return"])
    header = f"def {part.name}({', '.join(parameters)}) -> {returns}:"
    if len(header) > _LINE_LENGTH:
        header = f"def {part.name}(\n    {', '.join(parameters)}\n) -> {returns}:"
    docstring = docstring_of(part).replace("\\", "\\\\").replace('"""', "'''")
    return f'{header}\n    """{docstring}"""\n    raise NotImplementedError'


def docstring_of(part: Part) -> str:
    """The statement and the inputs, indented for a function at the top level."""
    lines = [*part.statement.splitlines(), ""]
    lines += [f"{name}: {inputs.description}" for name, inputs in part.signature.items()]
    return "\n".join(f"    {line}".rstrip() for line in lines).strip() + "\n    "


def spelled_type(annotation: Any) -> str:
    """The type in names that need nothing but `STUB_IMPORTS`."""
    annotation = bare(annotation)
    origin, arguments = get_origin(annotation) or annotation, get_args(annotation)
    if is_named_tuple(annotation):
        origin, arguments = tuple, tuple(output.annotation for output in outputs_of(annotation))
    if origin is np.ndarray or getattr(origin, "__name__", "") == "NDArray":
        return "np.ndarray"
    if origin is np.random.Generator:
        return "np.random.Generator"
    if origin is abc.Callable:
        return "Callable"
    if origin in (Union, UnionType):
        return " | ".join(map(spelled_type, arguments))
    if origin in (NoneType, Ellipsis):
        return "None" if origin is NoneType else "..."
    name = origin.__name__ if origin.__module__ == "builtins" else "object"
    if arguments and name != "object":
        return f"{name}[{', '.join(map(spelled_type, arguments))}]"
    return str(name)
