"""The hidden CRF's notebook and benchmark, run as a reader would run them."""

import re
import subprocess
import sys
from pathlib import Path

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient

from checker.model.mounting import import_from_course

ROOT = Path(__file__).resolve().parents[1]


def test_the_notebook_is_stored_clean_and_runs_from_any_folder(tmp_path):
    notebook = nbformat.read(ROOT / "notebooks" / "hidden_crf.ipynb", as_version=4)
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in notebook.cells)
    NotebookClient(notebook, timeout=60, resources={"metadata": {"path": tmp_path}}).execute()

    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert sum("image/png" in output.get("data", {}) for output in outputs) == 6
    printed = "".join(output.get("text", "") for output in outputs)
    accuracy = {name: float(x) for name, x in re.findall(r"Accuracy, (.+): (.+)%", printed)}
    assert accuracy["held out"] > 90
    assert accuracy["backwards"] < 45
    assert accuracy["twenty gestures held out"] > 85


@pytest.fixture(scope="module")
def simulated_file(tmp_path_factory):
    """Subjects 1 to 3, in the real data's layout. Subject 2 has every label wrong."""
    skeletons = import_from_course(ROOT, ROOT / "exercises/hw/skeletons.py")
    rng = np.random.default_rng(0)
    recordings, labels = skeletons.simulate(("wave", "kick", "cheer"), 15, rng)
    joints = np.arange(20) % 13
    joints[[6, 19]] = 0, 2  # the hip and the head
    subjects = 1 + np.arange(len(labels)) % 3
    path = tmp_path_factory.mktemp("data") / "actions.npz"
    np.savez(
        path,
        frames=np.vstack(recordings)[:, joints],
        lengths=[*map(len, recordings)],
        action=5 + (labels + (subjects == 2)) % 3,
        subject=subjects,
    )
    return path


@pytest.mark.parametrize(
    ("options", "tested", "fewest", "most"), [([], 15, 0, 1), (["--cross-validate"], 30, 27, 30)]
)
def test_the_benchmark_tests_on_the_right_subjects(simulated_file, options, tested, fewest, most):
    command = [sys.executable, "-m", "benchmarks.hidden_crf", simulated_file, *options]
    printed = subprocess.check_output(command, cwd=ROOT, encoding="utf-8")
    right = [*map(int, re.findall(rf"\((\d+) of {tested}\)", printed))]
    assert len(right) == 3
    assert all(fewest <= count <= most for count in right)
