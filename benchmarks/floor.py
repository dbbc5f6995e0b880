"""The least that grading can cost: import once, then fork and `exec` each notebook, two at a time.

It has no sandbox, limits or reports, and believes the student's process about the marks.
"""

import gc
import json
import os
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any


def main(course: Path, modules: list[str]) -> None:
    for module in modules:
        import_module(module)
    tests = json.loads((course / "tests.json").read_text())
    compiled = {name: compile(test, name, "exec") for name, test in tests.items()}
    gc.freeze()
    for number, path in enumerate(sorted(course.glob("submitted/*/hw/hw.ipynb"))):
        if number >= 2:
            os.wait()
        if os.fork() == 0:
            passed = _passed(path, compiled)
            os.write(1, f"{json.dumps([path.parents[1].name, passed])}\n".encode())
            os._exit(0)
    with suppress(ChildProcessError):
        while True:
            os.wait()


def _passed(path: Path, tests: dict[str, Any]) -> list[str]:
    sys.stdout = sys.stderr = Path(os.devnull).open("w")  # noqa: SIM115 - until the process ends
    space: dict[str, Any] = {}
    for cell in json.loads(path.read_text())["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), space)
    passed = []
    for name, test in tests.items():
        with suppress(AssertionError):
            exec(test, space)
            passed.append(name)
    return passed


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
