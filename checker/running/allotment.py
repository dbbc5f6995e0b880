"""Limits on a host that ends the whole run at a fixed time, and then gives no mark at all."""

import time
from dataclasses import dataclass

from checker.running.limits import Limits

# A cell or a part with this limit may take half of the time that is left; shorter ones, less.
_HALF_SHARE_SECONDS = 120


@dataclass(frozen=True, kw_only=True)
class Allotment(Limits):
    """`start` and `end` are readings of `time.monotonic`."""

    start: float
    end: float

    def share_for(self, seconds: float) -> float:
        """Wall-clock seconds. However many loops come first, some time is left for the rest."""
        return max(0.0, self.end - time.monotonic()) / (1 + _HALF_SHARE_SECONDS / seconds)

    def charge_since(self, moment: float) -> float:
        """In a submission's seconds: it is hurried after half of the run, and ends with it."""
        now, whole = time.monotonic(), 2 * self.submission_seconds
        return 2 * whole if now > self.end else whole * (now - moment) / (self.end - self.start)
