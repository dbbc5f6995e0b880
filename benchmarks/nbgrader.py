"""nbgrader in its best set-up: two processes split by student, and kernels killed at once."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

from benchmarks import peers
from benchmarks.notebook_class import source_notebook

_MARKS = """
    SELECT submitted_assignment.student_id, base_cell.name, grade.auto_score FROM grade
    JOIN base_cell ON base_cell.id = grade.cell_id
    JOIN submitted_notebook ON submitted_notebook.id = grade.notebook_id
    JOIN submitted_assignment ON submitted_assignment.id = submitted_notebook.assignment_id
"""


def release(course: Path) -> dict[str, Any]:
    """The notebook as nbgrader hands it out."""
    peers.install("nbgrader", "nbgrader==0.9.6")
    source = course / "source" / "hw" / "hw.ipynb"
    source.parent.mkdir(parents=True)
    source.write_text(json.dumps(source_notebook()))
    peers.run_together("nbgrader", course, _command("generate_assignment", "hw"))
    return dict(json.loads((course / "release" / "hw" / "hw.ipynb").read_text()))


def grade(course: Path) -> peers.Marks:
    flags = ("autograde", "hw", "--force", "--Execute.shutdown_kernel=immediate")
    halves = (_command(*flags, f"--student=s*[{digits}]") for digits in ("02468", "13579"))
    peers.run_together("nbgrader", course, *halves)
    with closing(sqlite3.connect(course / "gradebook.db")) as gradebook:
        rows = gradebook.execute(_MARKS).fetchall()
    return {(student, test.removeprefix("test_")): score for student, test, score in rows}


def _command(*arguments: str) -> list[str]:
    return [peers.program("nbgrader", "nbgrader"), *arguments, "--log-level=ERROR"]
