"""Builds small classes of submissions, and grades them through the command line."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

CAVITY = """def cavity(m, v, m_n, v_n):
    v_cav = 1 / (1 / v - 1 / v_n)
    return v_cav * (m / v - m_n / v_n), v_cav
"""
SUM = """def sum_features(phi1, phi2):
    return lambda x: [*phi1(x), *phi2(x)]
"""
WRONG_CAVITY = CAVITY.replace("1 / v - 1 / v_n", "1 / v + 1 / v_n")
CONFIG = """exercises:
  prml-10.38: {cavity: 3}
  prml-6.7: {sum_features: 2}
limits: {cell_seconds: 3, part_seconds: 1, memory_mb: 400, disk_mb: 20}
"""
WAYS = {"fork": [], "kernel": ["--kernel", "python3"]}

needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="tests the Linux sandbox")


def code(source, **fields):
    return {"cell_type": "code", "metadata": {}, "outputs": [], "source": source} | fields


def notebook(*cells, **fields):
    cells = [code(cell) if isinstance(cell, str) else cell for cell in cells]
    document = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    return json.dumps(document | fields, indent=1)


def cavity_that(*lines):
    """A right `cavity` that first runs these lines."""
    header, body = CAVITY.split("\n", 1)
    return "\n".join([header, *(f"    {line}" for line in lines), body])


def write_files(folder, files):
    for name, content in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())


def run(*arguments, cwd=None, prefix=(), **options):
    command = [*prefix, sys.executable, "-m", "checker", *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, **options)


class Graded:
    def __init__(self, folder, files, *options, config=CONFIG, **how):
        write_files(folder / "class", files)
        write_files(folder, {"grading.yml": config})
        self.out = folder / "out"
        self.process = run("grade", "class", "--out", "out", *options, cwd=folder, **how)
        assert self.process.returncode == 0, self.process.stderr
        self.results = json.loads((self.out / "results.json").read_text())
        self.students = {entry["student"]: entry for entry in self.results["students"]}

    def statuses(self, student):
        return [part["status"] for part in self.students[student]["parts"]]

    def messages(self, student):
        return " ".join(part["message"] for part in self.students[student]["parts"])

    def notes(self, student):
        return " ".join(self.students[student]["notes"])

    def page(self, student):
        return (self.out / self.students[student]["feedback"]).read_text(encoding="utf-8")
