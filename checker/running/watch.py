"""Measures a student's process from outside, where it cannot be lied to."""

import os
import shutil
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

from checker.errors import UsageError
from checker.running.allotment import Allotment
from checker.running.limits import (
    MAX_SCRATCH_ENTRIES,
    MAX_THREADS,
    MEGABYTE,
    Cause,
    Limits,
    Stopped,
)

# Sleeping costs no CPU, so it has an allowance of its own: the time limit, plus this.
_EXTRA_IDLE_SECONDS = 10.0
# A process that is runnable may be starved this many times over before the clock ends it.
_WALL_CLOCK_FACTOR = 100
_WAITING = (psutil.STATUS_SLEEPING, psutil.STATUS_STOPPED, psutil.STATUS_ZOMBIE)


class Watch:
    """Made before any of the student's code runs."""

    def __init__(self, pid: int, scratch: Path, limits: Limits) -> None:
        self._process = psutil.Process(pid)
        self._scratch = scratch
        self._limits = limits
        self._made = time.monotonic()
        memory = self._process.memory_info()
        allowed = int(limits.memory_mb * MEGABYTE)
        self._max_resident = memory.rss + allowed
        self.address_space = memory.vms + allowed
        self._max_threads = self._process.num_threads() + MAX_THREADS
        self._max_written = self._written() + limits.disk_bytes
        self._max_stored = self._stored() + limits.disk_bytes
        self._cpu = self._first_cpu = self._cpu_seconds()
        self._idle = 0.0
        self.allow(float("inf"))

    @property
    def spent(self) -> float:
        """Seconds of CPU and of sleep so far."""
        used = self._cpu - self._first_cpu + self._idle
        if isinstance(self._limits, Allotment):
            return max(used, self._limits.charge_since(self._made))
        return used

    def allow(self, seconds: float) -> None:
        """Start the clocks for a cell or a part."""
        self._seconds = seconds
        limits = self._limits
        self._share = limits.share_for(seconds) if isinstance(limits, Allotment) else float("inf")
        self._cpu = self._cpu_seconds()
        self._started = (self._cpu, self._idle, time.monotonic())

    def check_time(self, silence: float) -> None:
        """`silence` is how long the grader has just waited in vain for a message."""
        before, self._cpu = self._cpu, self._cpu_seconds()
        if silence and self._process.status() in _WAITING:
            self._idle += max(0.0, silence - (self._cpu - before))
        cpu, idle, wall = self._started
        if self._cpu - cpu > self._seconds:
            raise Stopped(Cause.TIME, f"used more than {self._seconds:g} s of CPU time")
        if time.monotonic() - wall > self._share:
            raise Stopped(
                Cause.TIME, f"took more than the {self._share:.1f} s that could be spared"
            )
        patience = self._seconds + _EXTRA_IDLE_SECONDS
        if self._idle - idle > patience or time.monotonic() - wall > _WALL_CLOCK_FACTOR * patience:
            raise Stopped(Cause.TIME, f"was still waiting after {patience:g} s")

    def check_build_up(self) -> None:
        with suppress(psutil.NoSuchProcess), self._process.oneshot():
            if self._process.memory_info().rss > self._max_resident:
                raise self.out_of("memory", Cause.BUILD_UP)
            if self._process.num_threads() > self._max_threads:
                raise Stopped(Cause.BUILD_UP, f"started more than {MAX_THREADS} threads")
            # Its other threads would go on, while its counters read as nothing.
            if self._process.status() == psutil.STATUS_ZOMBIE and self._process.num_threads() > 1:
                raise Stopped(Cause.CRASH, "ended the Python process's main thread")
        if self._written() > self._max_written or self._stored() > self._max_stored:
            raise self.out_of("disk", Cause.BUILD_UP)

    def out_of(self, resource: str, cause: Cause = Cause.CRASH) -> Stopped:
        if resource == "disk" and self._is_disk_full():
            raise UsageError(f"The disk that holds {self._scratch.parent} is full.")
        texts = {
            "memory": f"needed more than {self._limits.memory_mb:g} MB of memory",
            "disk": f"wrote more than {self._limits.disk_mb:g} MB, or too many files",
        }
        return Stopped(cause, texts.get(resource, "opened too many files"))

    def _is_disk_full(self) -> bool:
        """Through no fault of the student's, so that it must not become a mark."""
        space = shutil.disk_usage(self._scratch.parent)
        return space.free < MEGABYTE and self._stored() < self._max_stored

    def _cpu_seconds(self) -> float:
        # The death of a process is noticed on its socket, not here.
        with suppress(psutil.NoSuchProcess):
            return float(sum(self._process.cpu_times()[:4]))
        return self._cpu

    def _written(self) -> int:
        """This also sees files that were deleted but are still open, and raw output."""
        if sys.platform != "linux":
            return 0
        from checker.sandbox.privileges import reading_as

        # A process that has just died can no longer be asked, and some kernels keep no count.
        with suppress(psutil.Error, AttributeError, ValueError):
            try:
                return int(self._process.io_counters().write_chars)
            except psutil.AccessDenied:
                with reading_as(self._process.uids().real):
                    return int(self._process.io_counters().write_chars)
        return 0

    def _stored(self) -> float:
        total, entries, folders = 0, 0, [str(self._scratch)]
        try:
            while folders:
                with (
                    suppress(FileNotFoundError, NotADirectoryError),
                    os.scandir(folders.pop()) as it,
                ):
                    for entry in it:
                        if (entries := entries + 1) > MAX_SCRATCH_ENTRIES:
                            return float("inf")
                        total += entry.stat(follow_symlinks=False).st_size
                        folders += [entry.path] * entry.is_dir(follow_symlinks=False)
        except OSError:  # A folder that is too deep or too closed to measure.
            return float("inf")
        return total
