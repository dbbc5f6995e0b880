"""Otter-Grader in an environment of its own, with tests that hold the same cases as nbgrader's."""

import os
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path
from typing import Any

from benchmarks.notebook_class import ANSWERS, POINTS, source_notebook

PEER = Path(__file__).parent.resolve() / ".peers" / "otter"
OTTER = str(PEER / "bin" / "otter")


def install_otter() -> None:
    """With the same scientific libraries as ours."""
    if not (PEER / "installed").exists():
        subprocess.run([sys.executable, "-m", "venv", PEER], check=True)
        libraries = [f"{name}=={version(name)}" for name in ("numpy", "scipy", "sympy")]
        pip = [str(PEER / "bin" / "pip"), "install", "--quiet", "otter-grader==7.0.0", "ipykernel"]
        subprocess.run([*pip, *libraries], check=True)
        (PEER / "installed").touch()


def otter_environment() -> dict[str, str]:
    """Its own kernel, and one BLAS thread, as our processes have."""
    path = f"{PEER / 'bin'}{os.pathsep}{os.environ['PATH']}"
    inherited = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    return inherited | {"PATH": path, "OPENBLAS_NUM_THREADS": "1"}


def write_tests(folder: Path) -> None:
    """One file of Otter's exception-based format for each part."""
    folder.mkdir(parents=True)
    cells = {_grade_id(cell): cell["source"] for cell in source_notebook()["cells"]}
    for name in ANSWERS:
        body = "".join(f"    {line}\n" for line in cells[f"test_{name}"].splitlines()[1:-1])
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
