"""A short, seeded run of each fuzzer, and that a campaign notices each kind of fault."""

import subprocess
import sys
from pathlib import Path

import pytest
from classroom import needs_linux

pytestmark = needs_linux

FAULTY = """
from hypothesis import strategies as st
from benchmarks.fuzz import campaign

def run(fault):
    if fault == "loop":
        while True:
            pass
    return [str(len(b"x" * 2**28))] if fault == "swell" else [][0]

campaign.CPU_SECONDS, campaign.RESIDENT_MB = 1, 200
campaign.Campaign(run).fuzz(st.sampled_from(["loop", "swell", "crash"]), 0, executions=3)
"""


def python(*arguments):
    command = [sys.executable, *arguments]
    return subprocess.run(command, cwd=Path(__file__).parents[1], capture_output=True, text=True)


@pytest.mark.parametrize("target", ["latex", "replies", "notebooks", "archives"])
def test_a_short_run_finds_no_fault(target):
    done = python("-m", "benchmarks.fuzz", target, "--seed", "0", "--executions", "15")
    assert done.returncode == 0, done.stdout + done.stderr
    assert "15 executions" in done.stdout


def test_a_crash_a_hang_and_runaway_memory_are_each_reported():
    report = python("-c", FAULTY).stdout
    assert [w for w in ("IndexError", "1 s of CPU", "MB of memory") if w not in report] == []
