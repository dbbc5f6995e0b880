"""Explains a failure that comes from a function's parameters, and not from its mathematics."""

import ast
import re
from contextlib import suppress
from dataclasses import replace
from inspect import Parameter, Signature, signature
from typing import Any

from checker.judging.verdict import Difference, Status, Verdict
from checker.running.notebooks import Notebook

DIAGNOSIS = "signature"


def with_signature_explained(
    verdict: Verdict, theirs: Signature | None, asked: list[str]
) -> Verdict:
    """The status stays as it is: arguments are passed by position, whatever their names."""
    if theirs is None or verdict.status not in (Status.WRONG, Status.ERROR):
        return verdict
    if not (problem := _misfit(theirs, asked) or _disorder(theirs, asked)):
        return verdict
    finding = f"{problem} Its first line should be `def {verdict.part}({', '.join(asked)}):`."
    if not can_take(theirs, asked):
        # It was never run, so no input is to blame.
        raised = tuple(Difference(difference.problem) for difference in verdict.differences)
        verdict = replace(verdict, summary="It cannot be called.", inputs={}, differences=raised)
    return replace(verdict, diagnosis=DIAGNOSIS, finding=finding, slip="", hint="", pictures=())


def can_take(theirs: Signature | None, asked: list[str]) -> bool:
    return theirs is None or not _misfit(theirs, asked)


def signature_of(function: Any) -> Signature | None:
    try:
        return signature(function, follow_wrapped=False)
    except (TypeError, ValueError):
        return None


def written_signature(notebook: Notebook, name: str) -> Signature | None:
    """That of the last `def`, if no decorator can have changed it. For the user's own file only."""
    header = re.compile(rf"^((?:@.*\n)*)(def {name}\s*\()", re.MULTILINE)
    matches = [match for cell in notebook.code for match in header.finditer(cell.source)]
    if not matches or set(matches[-1][1].split()) - {"@check", "@checker.check"}:
        return None
    text = matches[-1].string[matches[-1].start(2) :]
    for colon in re.finditer(":", text):
        with suppress(SyntaxError, ValueError):
            definition = ast.parse(f"{text[: colon.end()]} ...").body[0]
            return (
                _as_signature(definition.args) if isinstance(definition, ast.FunctionDef) else None
            )
    return None


def _as_signature(written: ast.arguments) -> Signature:
    def parameter(name: ast.arg, kind: Any, has_default: bool = False) -> Parameter:
        return Parameter(name.arg, kind, default=None if has_default else Parameter.empty)

    positional = [*written.posonlyargs, *written.args]
    required = len(positional) - len(written.defaults)
    parameters = [
        parameter(name, Parameter.POSITIONAL_OR_KEYWORD, number >= required)
        for number, name in enumerate(positional)
    ]
    parameters += [parameter(written.vararg, Parameter.VAR_POSITIONAL)] if written.vararg else []
    parameters += [
        parameter(name, Parameter.KEYWORD_ONLY, default is not None)
        for name, default in zip(written.kwonlyargs, written.kw_defaults, strict=True)
    ]
    return Signature(parameters)


def _misfit(theirs: Signature, asked: list[str]) -> str:
    with suppress(TypeError):
        theirs.bind(*asked)
        return ""
    by_keyword = [
        name
        for name, parameter in theirs.parameters.items()
        if parameter.kind is Parameter.KEYWORD_ONLY
        and (name in asked or parameter.default is Parameter.empty)
    ]
    if by_keyword:
        return f"It takes {', '.join(by_keyword)} by keyword only, but is called by position."
    names = _positional(theirs)
    takes = f"{len(names)} argument{'s' * (len(names) != 1)}"
    problem = f"It takes {takes}, but is called with {len(asked)}."
    if absent := set(names) < set(asked) and [name for name in asked if name not in names]:
        return f"{problem} It lacks {', '.join(absent)}."
    if spare := set(asked) < set(names) and [name for name in names if name not in asked]:
        return f"{problem} It is not given {', '.join(spare)}."
    return problem


def _disorder(theirs: Signature, asked: list[str]) -> str:
    """Other names are the student's own affair, unless they are ours in another order."""
    names = _positional(theirs)[: len(asked)]
    pairs = [(name, given) for name, given in zip(names, asked, strict=False) if name != given]
    if not pairs or sorted(names) != sorted(asked):
        return ""
    name, given = pairs[0]
    return f"Its parameters are in another order, so your {name} receives the value of {given}."


def _positional(theirs: Signature) -> list[str]:
    kinds = (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD)
    return [name for name, parameter in theirs.parameters.items() if parameter.kind in kinds]
