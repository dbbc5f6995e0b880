"""What one submission may use."""

from dataclasses import dataclass
from enum import Enum

MEGABYTE = 2**20
MAX_THREADS = 64
MAX_SCRATCH_ENTRIES = 10_000
MAX_PROXY_CALLS = 20_000


@dataclass(frozen=True)
class Limits:
    """Times are CPU seconds, so that a busy machine moves no mark."""

    cell_seconds: float = 30
    part_seconds: float = 10
    submission_seconds: float = 300
    memory_mb: float = 2048
    disk_mb: float = 256

    @property
    def disk_bytes(self) -> int:
        return int(self.disk_mb * MEGABYTE)


class Cause(Enum):
    TIME = "time"
    CRASH = "crash"
    # It built up over time, so the statement that was running may not be the one to blame.
    BUILD_UP = "build-up"


class Stopped(Exception):
    """The student's process ended, or had to be ended. The text completes "it …"."""

    def __init__(self, cause: Cause, text: str) -> None:
        super().__init__(text)
        self.cause = cause
