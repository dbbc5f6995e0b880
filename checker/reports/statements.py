"""An exercise as a student is given it: in the terminal, or as a starter notebook."""

import re
from collections.abc import Sequence
from typing import Any

from checker.model.course import Exercise
from checker.model.stubs import STUB_IMPORTS, stub_source

_INTRODUCTION = """\
Replace each `raise NotImplementedError` with your answer, and keep the functions' names. Run the \
cell to have your function checked on fresh inputs. Add any cells and helpers that you like.

Arrays are numpy arrays, and answers must agree to about six significant digits."""


def statement_text(exercise: Exercise) -> str:
    heading = f"{exercise.id}: {exercise.title}"
    return "\n\n".join([heading, exercise.statement, *map(stub_source, exercise.parts)])


def starter_notebook(exercises: Sequence[Exercise]) -> str:
    import nbformat

    v4: Any = nbformat.v4
    cells = [
        v4.new_markdown_cell(_INTRODUCTION),
        v4.new_code_cell(f"{STUB_IMPORTS}\n\nfrom checker import check"),
    ]
    for exercise in exercises:
        heading = f"## {exercise.id}: {exercise.title}"
        cells.append(v4.new_markdown_cell(f"{heading}\n\n{_as_markdown(exercise.statement)}"))
        cells += [v4.new_code_cell(f"@check\n{stub_source(part)}") for part in exercise.parts]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return str(v4.writes(v4.new_notebook(cells=cells, metadata={"kernelspec": kernel}))) + "\n"


def _as_markdown(statement: str) -> str:
    """Statements are plain text, in which * and _ are mathematics. Indented lines are code."""
    return "\n".join(
        line if line.startswith("    ") else re.sub(r"(`[^`]*`)|([*_<$~\\])", _escaped, line)
        for line in statement.splitlines()
    )


def _escaped(match: re.Match[str]) -> str:
    return match[1] or f"\\{match[2]}"
