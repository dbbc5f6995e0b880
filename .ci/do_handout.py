"""Answers try-oldest's handout, one part wrongly, and runs it in a kernel that has no checker."""

import importlib.util
import sys

import nbformat
from nbclient import NotebookClient

ANSWERS = {
    "shrunk_mean": "y / (1 + alpha / beta)",
    "sum_features": "lambda x: [*phi1(x), *phi2(x)]",
    "gaussian_natural": "np.linalg.solve(cov, mean), np.linalg.inv(cov), 0",
}
LAST_CELL = (
    "print(*(check(f).verdict.status for f in (shrunk_mean, sum_features, gaussian_natural)))"
)

starter, finished = sys.argv[1:]
assert importlib.util.find_spec("checker") is None
notebook = nbformat.read(starter, 4)
for cell in notebook.cells:
    for name, answer in ANSWERS.items():
        if f"def {name}(" in cell.source:
            cell.source = cell.source.replace("raise NotImplementedError", f"return {answer}")
notebook.cells.append(nbformat.v4.new_code_cell(LAST_CELL))
NotebookClient(notebook, timeout=300).execute()
nbformat.write(notebook, finished)

printed = "".join(output.get("text", "") for output in notebook.cells[-1].outputs)
assert printed.split() == ["pass", "pass", "wrong"], printed
assert any("text/html" in output.get("data", {}) for output in notebook.cells[-1].outputs)
