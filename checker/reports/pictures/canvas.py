"""What every picture has: a title above, and a legend below."""

from collections.abc import Iterable
from dataclasses import dataclass
from textwrap import wrap

MARGIN = 12
# An image cannot measure its text. This is a generous width for a character.
CHARACTER = 6.8
_TITLE_CHARACTER = 8
_LINE = 18
_SWATCH = 28


@dataclass(frozen=True)
class Key:
    """An entry of the legend. `shape` and `tone` choose its swatch."""

    label: str
    shape: str
    tone: str


class Canvas:
    """A view draws from `top` downwards, and then calls `close`."""

    template: str
    alt: str

    def __init__(self, title: str, width: float) -> None:
        self.width = round(width)
        lines = wrap(title, int((width - 2 * MARGIN) / _TITLE_CHARACTER))
        self.title = [(_LINE * number + 3, line) for number, line in enumerate(lines, start=1)]
        self.top = _LINE * len(lines) + 16

    def close(self, bottom: float, keys: Iterable[Key]) -> None:
        self.legend: list[tuple[int, int, Key]] = []
        x, y = MARGIN, round(bottom) + 14
        for key in dict.fromkeys(keys):
            width = round(_SWATCH + CHARACTER * len(key.label))
            if x > MARGIN and x + width > self.width - MARGIN:
                x, y = MARGIN, y + _LINE
            self.legend.append((x, y, key))
            x += width + 10
        self.height = y + 16 if self.legend else round(bottom) + 6


def short_number(value: float, digits: int = 3) -> str:
    mantissa, _, exponent = f"{value + 0.0:.{digits}g}".partition("e")
    return (f"{mantissa}e{int(exponent)}" if exponent else mantissa).replace("-", "−")
