"""python -m benchmarks.limits [NAME…]: CPU time and memory below, at and past each size limit.

Exits 1 if an input within a limit is refused, or one past it is not refused with the cause.
"""

import sys
import tempfile
import time
from pathlib import Path

from benchmarks.capped import capped, peak_megabytes
from benchmarks.limit_inputs import LIMITS, Limit


def measure(limit: Limit, size: int, seconds: int, megabytes: int) -> tuple[str, float, int]:
    """The words of the refusal, the CPU seconds, and the megabytes of memory that were added."""

    def timed() -> tuple[str, float, int]:
        peak_megabytes()  # Forgets the peak so far.
        memory, start = peak_megabytes(), time.process_time()
        return trial(), time.process_time() - start, peak_megabytes() - memory

    with tempfile.TemporaryDirectory() as folder:
        (inside := Path(folder, "input")).mkdir()
        trial = limit.make(inside, size)
        return capped(timed, seconds, megabytes)


def main(names: list[str]) -> int:
    failures = 0
    print("| Limit | A quarter | At it | One past | Far past |\n|---|---|---|---|---|")
    for name in names or LIMITS:
        limit, cells = LIMITS[name], []
        for size in (limit.size // 4, limit.size, limit.size + 1, limit.far_past):
            try:
                words, seconds, megabytes = measure(limit, size, 30, 1024)
                assert limit.cause in words if size > limit.size else not words, words[:200]
                cells.append(f"{seconds:.2f} s, {megabytes} MB")
            except AssertionError as failure:
                failures += 1
                cells.append(f"FAILED: {failure}")
        print(f"| {limit.size:,} {name} | {' | '.join(cells)} |", flush=True)
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
