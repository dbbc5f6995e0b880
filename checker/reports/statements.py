"""An exercise as a student is given it: in the terminal, or as a starter notebook."""

import json
import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from checker.model.course import Exercise
from checker.model.part import Part
from checker.model.stubs import STUB_IMPORTS, stub_source

INTRODUCTION = """\
Replace each `raise NotImplementedError` with your answer, and keep the functions' names. Run the \
cell to have your function checked, and `check.hint()` for a hint. Add any cells and helpers that \
you like.

Arrays are numpy arrays, and answers must agree to about six significant digits."""


class Cell(NamedTuple):
    kind: Literal["code", "markdown"]
    source: str


IMPORTS = Cell("code", f"{STUB_IMPORTS}\n\nfrom checker import check")
PROGRESS = Cell("code", "check()  # Your progress on all the parts.")


def statement_text(exercise: Exercise) -> str:
    heading = f"{exercise.id}: {exercise.title}"
    return "\n\n".join([heading, exercise.statement, *map(stub_source, exercise.parts)])


def starter_notebook(exercises: Sequence[Exercise]) -> str:
    cells = [Cell("markdown", INTRODUCTION), IMPORTS]
    for exercise in exercises:
        cells += [statement_cell(exercise), *map(checked_stub_cell, exercise.parts)]
    return notebook_text([*cells, PROGRESS])


def statement_cell(exercise: Exercise) -> Cell:
    heading = f"## {exercise.id}: {exercise.title}"
    return Cell("markdown", f"{heading}\n\n{_as_markdown(exercise.statement)}")


def checked_stub_cell(part: Part) -> Cell:
    return Cell("code", f"@check\n{stub_source(part)}")


def notebook_text(cells: Sequence[Cell]) -> str:
    """The same cells give the same text. nbformat takes longer to import than all of `new`."""
    nodes: list[dict[str, object]] = [
        {"cell_type": kind, "id": f"cell-{n}", "metadata": {}, "source": source.splitlines(True)}
        | ({"execution_count": None, "outputs": []} if kind == "code" else {})
        for n, (kind, source) in enumerate(cells, start=1)
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    document = {"cells": nodes, "metadata": {"kernelspec": kernel}}
    version = {"nbformat": 4, "nbformat_minor": 5}
    return json.dumps(document | version, indent=1, sort_keys=True, ensure_ascii=False) + "\n"


def _as_markdown(statement: str) -> str:
    """Statements are plain text, in which * and _ are mathematics. Indented lines are code."""
    return "\n".join(
        line if line.startswith("    ") else re.sub(r"(`[^`]*`)|([*_<$~\\])", _escaped, line)
        for line in statement.splitlines()
    )


def _escaped(match: re.Match[str]) -> str:
    return match[1] or f"\\{match[2]}"
