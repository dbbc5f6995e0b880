"""Finds the assignment's column in an exported gradebook, and refuses any doubt about it."""

import csv
import io
import math
import re
from dataclasses import dataclass
from pathlib import Path

from checker.errors import UsageError
from checker.grading.config.scheme import Scheme, total_of
from checker.grading.config.sheets import Sheets
from checker.grading.intake.identity import (
    BLACKBOARD,
    BRIGHTSPACE,
    CANVAS,
    MOODLE,
    Export,
    ExportRow,
)
from checker.grading.intake.tables import Saved, Table
from checker.grading.lms.people import Sheet, is_personal

_HEADINGS = {
    CANVAS: r"(?P<title>.*) \((?P<id>\d+)\)",
    # A calculated column has `up to` before its points.
    BLACKBOARD: r"(?P<title>.*?) ?\[[^\[:]*: ?(?P<maximum>\d[\d.,]*) ?(?P<shown>[^\[]*)\]"
    r"\s*\|\s*(?P<id>\d+)",
    BRIGHTSPACE: r"(?P<title>.*) Points Grade(?: <(?:.*?MaxPoints: ?(?P<maximum>[\d.,]+))?.*>)?",
}
# Moodle's export of the whole course writes `Assignment: TITLE (Real)`.
_ANY_HEADING = r"(?:Assignment: )?(?P<title>.+?)(?: \(Real\))?"
_MOODLE_GRADE = ("grade", "bewertung", "note", "calificación")
_MOODLE_MAXIMUM = ("maximum grade", "bestwertung", "note maximale", "calificación máxima")
_NOT_POINTS = re.compile(r"percentage|letter|complete", re.IGNORECASE)


@dataclass(frozen=True)
class _Column:
    place: int
    heading: str
    title: str
    id: str = ""
    maximum: str = ""
    shown_as: str = ""


def export_of(sheet: Sheet, scheme: Scheme, sheets: Sheets, lms_title: str) -> Export:
    """`lms_title` is what the download calls the assignment, if it does."""
    table = sheet.table
    if sheet.lms == MOODLE:
        column = _moodle_column(sheet)
    else:
        column = _chosen(_columns(sheet), table.name, sheets.column, [scheme.title, lms_title])
    if _NOT_POINTS.search(column.shown_as):
        raise UsageError(
            f"{table.name} shows '{column.title}' as {column.shown_as}, so points would be "
            "misread. Show it as Score, and export it again."
        )
    maximum = number_in(column.maximum)
    if column.maximum and maximum is None:
        raise UsageError(f"{table.name}: the maximum of '{column.title}' is '{column.maximum}'.")
    saved, file = table.saved, table.name
    if saved is None:
        saved, file = _as_text(table), Path(file).with_suffix(".csv").name
    # A workbook is written anew, with one line for each row.
    lines = {row.line: row.line if table.saved else n + 2 for n, row in enumerate(table.rows)}
    return Export(
        sheet.lms,
        file,
        saved.text,
        saved.encoding,
        saved.separator,
        _decimal_mark(sheet, column),
        column.place,
        column.heading,
        maximum,
        _scale(maximum, scheme, sheets.scale, f"'{column.title}' in {table.name}"),
        sheets.zero_for_absent,
        {
            person.row: ExportRow(lines[row.line], person.label, row[column.place])
            for person, row in sheet.people
        },
    )


def number_in(cell: str) -> float | None:
    """The last comma or point is the decimal mark, unless it stands before thousands."""
    if re.fullmatch(r"[1-9]\d{0,2},000", cell):
        return float(cell.replace(",", ""))
    found = re.fullmatch(r"(-?[\d.,]*?\d)(?:[.,](\d+))?", cell[:30])
    return float(f"{re.sub('[.,]', '', found[1])}.{found[2] or 0}") if found else None


def _moodle_column(sheet: Sheet) -> _Column:
    table = sheet.table
    place = table.column(*_MOODLE_GRADE)
    if place is None or table.column("scale") is not None:
        raise UsageError(f"{table.name} has no column for points. Set the grade type to Point.")
    heading = table.header[place]
    maximum = sheet.people[0][1][table.column(*_MOODLE_MAXIMUM)]
    return _Column(place, heading, heading, maximum=maximum)


def _columns(sheet: Sheet) -> list[_Column]:
    table = sheet.table
    possible = next(
        (r for r in table.rows[:3] if "points possible" in map(str.lower, r.cells)), None
    )
    columns = []
    for place, heading in enumerate(table.header):
        found = re.fullmatch(_HEADINGS.get(sheet.lms, _ANY_HEADING), heading, re.I | re.DOTALL)
        if found and not is_personal(heading):
            parts = {name: text or "" for name, text in found.groupdict().items()}
            maximum = parts.get("maximum") or (possible[place] if possible else "")
            title, shown_as = parts["title"], parts.get("shown", "")
            columns.append(_Column(place, heading, title, parts.get("id", ""), maximum, shown_as))
    return columns


def _chosen(columns: list[_Column], file: str, asked: str | None, titles: list[str]) -> _Column:
    fitting: list[_Column] = []
    for wanted in [asked] if asked else filter(None, titles):
        fitting = (
            fitting
            or [c for c in columns if wanted.strip() in (c.heading, c.id)]
            or [c for c in columns if _words(wanted) in (_words(c.title), _words(c.heading))]
        )
    if not fitting and not asked and len(columns) == 1:
        # The only column will do, unless it is numbered as another homework.
        ours, theirs = ({*filter(str.isdecimal, _words(t))} for t in (titles[0], columns[0].title))
        fitting = columns if not (ours and theirs) or ours & theirs else []
    if len(fitting) == 1:
        return fitting[0]
    if not columns:
        raise UsageError(
            f"{file} has no column for marks. Export the gradebook with this assignment in it, "
            "or give this file as --roster."
        )
    listed = "".join(f"\n  {column.heading}" for column in (fitting or columns)[:40])
    raise UsageError(
        f"{file} has {'several columns' if fitting else 'no column'} called "
        f"'{asked or titles[0]}'. Name one of these with --column:{listed}"
    )


def _words(title: str) -> list[str]:
    words = re.findall(r"[^\W\d_]+|\d+", title.casefold())
    return [word.lstrip("0") or "0" for word in words]


def _scale(maximum: float | None, scheme: Scheme, is_wanted: bool | None, column: str) -> float:
    if not maximum or not scheme.points or is_wanted is False:
        return 1.0
    if is_wanted:
        return maximum / scheme.points
    with_bonus = total_of(item.points for item in scheme.items)
    if any(math.isclose(maximum, full, abs_tol=0.005) for full in (scheme.points, with_bonus)):
        return 1.0
    raise UsageError(
        f"{column} is out of {maximum:g}, but the assignment is out of {scheme.points:g}. "
        f"In grading.yml, add `scale: yes` to scale the totals to {maximum:g}, "
        "or `scale: no` to enter them as they are."
    )


def _decimal_mark(sheet: Sheet, column: _Column) -> str:
    """That of the numbers already there. In English, Moodle would cut 17,5 to 17."""
    if sheet.lms == MOODLE and column.heading.lower() == "grade":
        return "."
    cells = (cell for row in sheet.table.rows for cell in row.cells)
    found = (re.fullmatch(r"\d+([.,])(?:\d\d?|\d{4,})", cell) for cell in (column.maximum, *cells))
    return next((number[1] for number in found if number), ".")


def _as_text(table: Table) -> Saved:
    text = io.StringIO()
    width = len(table.header)
    for cells in (table.header, *(row.cells for row in table.rows)):
        on_one_line = [" ".join(cell.splitlines()) for cell in cells]
        csv.writer(text).writerow(on_one_line + [""] * (width - len(cells)))
    return Saved(text.getvalue(), "utf_8", ",")
