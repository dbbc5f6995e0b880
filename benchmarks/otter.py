"""Otter-Grader in an environment of its own, with tests that hold the same cases as nbgrader's."""

import json
from pathlib import Path
from typing import Any

from benchmarks import peers
from benchmarks.notebook_class import ANSWERS, POINTS, hidden_test, source_notebook

# `otter grade` starts a container for each notebook, and `otter run` an interpreter. This is what
# both then call, so it is quicker than either.
_GRADE_HALF = """
import glob, json, pathlib, sys
from otter.execute import grade_notebook
marks = []
for path in sorted(pathlib.Path("submitted").glob("*/hw/hw.ipynb"))[int(sys.argv[1]) :: 2]:
    results = grade_notebook(str(path), tests_glob=glob.glob("tests/*.py"), test_dir="tests")
    marks += [(path.parts[1], name, results.get_score(name)) for name in results.test_files]
pathlib.Path(f"otter{sys.argv[1]}.json").write_text(json.dumps(marks))
"""


def prepare(course: Path) -> None:
    peers.install("otter", "otter-grader==7.0.0")
    _write_tests(course / "tests")


def grade(course: Path) -> peers.Marks:
    python = peers.program("otter", "python")
    peers.run_together("otter", course, *([python, "-c", _GRADE_HALF, half] for half in "01"))
    rows = (row for half in "01" for row in json.loads((course / f"otter{half}.json").read_text()))
    return {(student, name): score for student, name, score in rows}


def _write_tests(folder: Path) -> None:
    """One file of Otter's exception-based format for each part."""
    folder.mkdir(parents=True)
    for name in ANSWERS:
        body = "".join(f"    {line}\n" for line in hidden_test(name).splitlines())
        (folder / f"{name}.py").write_text(
            "from otter.test_files import test_case\n\n"
            f"OK_FORMAT = False\nname = {name!r}\npoints = {POINTS}\n\n"
            f"@test_case()\ndef test_cases(np, {name}):\n{body}"
        )


def released_notebook() -> dict[str, Any]:
    """For `filled_in`. Otter's tests are in files, so the notebook has no cells for them."""
    source = source_notebook()
    cells = [cell for cell in source["cells"] if not _grade_id(cell).startswith("test_")]
    return source | {"cells": cells}


def _grade_id(cell: dict[str, Any]) -> str:
    return str(cell["metadata"].get("nbgrader", {}).get("grade_id", ""))
