"""An axis: where a value falls on it, and its ticks."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from checker.reports.pictures.canvas import short_number

_TICKS = 6
_PADDING = 0.06
# Narrower than this share of its values, an axis would magnify rounding.
_NARROWEST = 1e-9
_SMALLEST = 1e-300


@dataclass(frozen=True)
class Axis:
    """The values from `low` to `high` lie from the pixel `start` to the pixel `end`."""

    low: float
    high: float
    start: float
    end: float

    @classmethod
    def around(cls, values: Sequence[float], start: float, end: float) -> "Axis":
        low, high = min(values), max(values)
        size = max(-low, high)
        room = _PADDING * (high - low)
        if high - low <= max(_NARROWEST * size, _SMALLEST):
            room = size / 2 if size > _SMALLEST else 1.0
        return cls(low - room, high + room, start, end)

    @property
    def unit(self) -> float:
        """How much one pixel stands for."""
        return (self.high - self.low) / abs(self.end - self.start)

    def place(self, value: float) -> float:
        share = (value - self.low) / (self.high - self.low)
        return round(self.start + share * (self.end - self.start), 1)

    def ticks(self, counts: bool = False) -> list[tuple[float, str]]:
        """Round values, each with its pixel, in as many digits as tell them apart."""
        rough = (self.high - self.low) / _TICKS
        power = 10.0 ** math.floor(math.log10(rough))
        step = next(power * factor for factor in (1, 2, 5, 10, 20) if power * factor >= rough)
        step = max(step, 1) if counts else step
        numbers = range(math.ceil(self.low / step), math.floor(self.high / step) + 1)
        digits = max(4, len(str(max(-numbers.start, numbers.stop))) + 1)
        return [(self.place(n * step), short_number(n * step, digits)) for n in numbers]
