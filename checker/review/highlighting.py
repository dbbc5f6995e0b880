"""Students' code as HTML."""

from collections.abc import Container
from dataclasses import dataclass

from markupsafe import Markup, escape
from pygments import highlight
from pygments.formatters.html import HtmlFormatter
from pygments.lexers.python import PythonLexer

from checker.review.definitions import Definition

_LONGEST_COLOURED = 30_000
_LONGEST_SHOWN = 300_000


@dataclass(frozen=True)
class Line:
    number: int
    html: Markup
    is_marked: bool


@dataclass(frozen=True)
class Listing:
    place: str
    lines: list[Line]


def listing(place: str, source: str, first: int = 1, marked: Container[int] = ()) -> Listing:
    if len(source) <= _LONGEST_COLOURED:
        html = highlight(source, PythonLexer(stripnl=False), HtmlFormatter(nowrap=True))
    else:
        cut = len(source) - _LONGEST_SHOWN
        html = escape(source[:_LONGEST_SHOWN] + f"\n… and {cut:,} more characters" * (cut > 0))
    lines = enumerate(str(html).rstrip("\n").split("\n"), first)
    return Listing(place, [Line(number, Markup(line), number in marked) for number, line in lines])


def listing_of(definition: Definition, marked: Container[int] = ()) -> Listing:
    lines, cell = definition.lines, definition.cell
    source = "\n".join(cell.source.split("\n")[lines.start - 1 : lines.stop - 1])
    place = cell.label if cell.label == definition.file else f"{definition.file}, {cell.label}"
    return listing(place, source, lines.start, marked)
