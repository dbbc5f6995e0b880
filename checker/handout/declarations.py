"""A part's declaration as source that needs nothing of its course."""

from collections import abc
from types import UnionType
from typing import Any, Union, get_args, get_origin

from checker.model.answers import Axes, CalledAt, bare, is_named_tuple, note, outputs_of
from checker.model.draws import Inputs
from checker.model.part import Part
from checker.model.stubs import spelled_type
from checker.numeric.comparison import Tolerance


def declaration_of(part: Part) -> str:
    parameters = ", ".join(
        f"{name}: {_annotated(spelled_type(part.annotations[name]), part.annotations[name])}"
        for name in part.signature
    )
    return (
        f"@part(seconds={part.seconds}, cases={part.drawn_cases})\n"
        f"def {part.name}({parameters}) -> {_output(part.annotations['return'])}:\n"
        f"    {part.statement!r}\n"
    )


def _output(annotation: Any) -> str:
    """Everything that decides how an answer is read."""
    plain = bare(annotation)
    origin, arguments = get_origin(plain) or plain, get_args(plain)
    if is_named_tuple(plain):
        fields = ", ".join(f"({o.name!r}, {_output(o.annotation)})" for o in outputs_of(plain))
        source = f"NamedTuple({plain.__name__!r}, [{fields}])"
    elif origin is abc.Callable:
        source = f"Callable[..., {_output(arguments[-1])}]"
    elif origin is abc.Hashable:
        source = "Hashable"
    elif origin in (Union, UnionType):
        source = f"Union[{', '.join(map(_output, arguments))}]"
    elif origin in (list, tuple, set, frozenset, dict):
        source = f"{origin.__name__}[{', '.join(map(_output, arguments))}]"
    else:
        source = spelled_type(plain)
    return _annotated(source, annotation)


def _annotated(source: str, annotation: Any) -> str:
    notes = [repr(found) for kind in (Axes, Tolerance) if (found := note(annotation, kind))]
    if inputs := note(annotation, Inputs):
        notes.append(_described(inputs))
    if calls := note(annotation, CalledAt):
        arguments = [*map(_described, calls.arguments), f"times={calls.times}"]
        notes.append(f"called_at({', '.join(arguments)})")
    return f"Annotated[{source}, {', '.join(notes)}]" if notes else source


def _described(inputs: Inputs) -> str:
    facts = f"{inputs.description!r}, {inputs.shape!r}, {inputs.kind!r}, is_free={inputs.is_free}"
    return f"Inputs(never_drawn, {facts})"
