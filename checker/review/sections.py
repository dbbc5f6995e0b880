"""Finds the cells of a notebook that belong to one question."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from checker.grading.config.scheme import Item, Kind
from checker.review.definitions import Definition, Definitions
from checker.running.notebooks import Cell, Notebook

_HEADING = re.compile(r"^ {0,3}(?:(#{1,6})[ \t]+(.{1,300})|\*\*(.{1,100}?)\*\*)", re.MULTILINE)
_LEVEL_OF_BOLD = 7
# It closes the starter notebook.
_LAST_HEADING = "progress"


@dataclass(frozen=True)
class Entry:
    cell: Cell
    is_code: bool


@dataclass(frozen=True)
class Section:
    entries: list[Entry]
    # False if no heading names the question, so that the cells are a guess.
    is_headed: bool


def in_order(notebook: Notebook) -> list[Entry]:
    entries = [Entry(cell, True) for cell in notebook.code]
    entries += [Entry(cell, False) for cell in notebook.text]
    # The labels are "cell 9", "cell 10" and so on.
    return sorted(entries, key=lambda entry: (len(entry.cell.label), entry.cell.label))


def section_of(item: Item, items: Sequence[Item], notebook: Notebook, code: Definitions) -> Section:
    """A part gets text only. A question marked by hand also gets code that answers no part."""
    entries = in_order(notebook)
    answers = {found.cell for other in items if (found := code.by_name.get(other.name))}
    headed = [*_under_heading(item, items, entries, answers)]
    if item.kind is Kind.MANUAL:
        return Section(headed or [entry for entry in entries if not entry.is_code], bool(headed))
    chosen = headed or _around(code.by_name.get(item.name), entries, answers)
    return Section([entry for entry in chosen if not entry.is_code], bool(headed))


def _under_heading(
    item: Item, items: Sequence[Item], entries: list[Entry], answers: set[Cell]
) -> Iterator[Entry]:
    ours = _names_of([item])
    others = _names_of(items) - ours
    is_manual, level = item.kind is Kind.MANUAL, 0
    for entry in entries:
        text = "" if entry.is_code else entry.cell.source.lstrip()
        is_ours = False
        for heading in _HEADING.finditer(text):
            depth = len(heading[1] or "") or _LEVEL_OF_BOLD
            named = _first_named(title := _plain(heading[2] or heading[3]), ours | others)
            if named in ours:
                level, is_ours = min(level or depth, depth), True
            elif (named or title == _LAST_HEADING) and depth <= level:
                # What stands above the next question's heading is still this one's.
                level, is_ours = 0, is_ours or heading.start() > 0
        if (level or is_ours) and not (is_manual and entry.cell in answers):
            yield entry


def _around(answer: Definition | None, entries: list[Entry], answers: set[Cell]) -> list[Entry]:
    """The cells between the answer before and the answer after."""
    own = answer.cell if answer else None
    places = [place for place, entry in enumerate(entries) if entry.cell in answers]
    middle = next((place for place in places if entries[place].cell == own), None)
    if middle is None:
        return []
    start = max((place for place in places if place < middle), default=-1) + 1
    return entries[start : min((place for place in places if place > middle), default=None)]


def _names_of(items: Sequence[Item]) -> set[str]:
    return {_plain(name) for item in items for name in (item.name, item.exercise)} - {""}


def _first_named(title: str, names: set[str]) -> str:
    """The name that comes first in a heading, and is not just the start of "q10" or "q1.2"."""
    found = [
        (match.start(), -len(name), name)
        for name in names
        if name in title
        if (match := re.search(rf"(?<!\w){re.escape(name)}(?!\w|\.\d)", title))
    ]
    return min(found)[2] if found else ""


def _plain(text: str) -> str:
    return " ".join(re.sub(r"[-_*`\\]", " ", text.casefold()).split())
