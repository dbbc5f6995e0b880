"""Enters the totals into the exported gradebook, or into the least file that the LMS imports."""

import csv
import io
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from checker.grading.book.results import ClassResults, StudentResult
from checker.grading.intake.identity import (
    BLACKBOARD,
    BRIGHTSPACE,
    CANVAS,
    LMS_ID,
    LOGIN,
    MOODLE,
    NUMBER,
    Export,
)
from checker.grading.lms.exports import number_in
from checker.reports.escaping import for_spreadsheet
from checker.reports.numbers import points

_MAX_LISTED = 20
_EXCUSED = re.compile(r"ex|excused|exempt(ed)?|n/a", re.IGNORECASE)
_UNMARKED = re.compile(r"-?|needs (grading|marking)|in progress", re.IGNORECASE)
_NEEDS_EXPORT = {
    CANVAS: "Canvas imports no marks while they are anonymous.",
    MOODLE: "To upload the marks, give Moodle's grading worksheet as --gradebook.",
    BLACKBOARD: "To upload the marks, give Blackboard's exported gradebook as --gradebook.",
    BRIGHTSPACE: "To upload the marks, give Brightspace's exported gradebook as --gradebook.",
}


def is_final(result: StudentResult) -> bool:
    return not any(mark.awaits_marking for mark in result.marks)


def listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - _MAX_LISTED:,} more" if len(names) > _MAX_LISTED else ""
    return "; ".join(names[:_MAX_LISTED]) + more


def filled_export(results: ClassResults, export: Export, notes: list[str]) -> dict[str, bytes]:
    remarks: dict[str, list[str]] = {}

    def remark(heading: str, student: str) -> None:
        remarks.setdefault(heading, []).append(student)

    # Work that was graded from another place may belong to the same row.
    claims = Counter(result.identity.row for result in results.students if _has_work(result))
    cells = {}
    for result in results.students:
        row = export.rows.get(result.identity.row)
        has_work = _has_work(result)
        if row is None or claims[result.identity.row] > has_work:
            if has_work:
                remark("Not entered, for want of a row that is surely theirs", result.student)
            continue
        is_blank = _UNMARKED.fullmatch(row.mark)
        gets_zero = export.zero_for_absent and is_blank and not result.identity.may_have_handed_in
        if _EXCUSED.fullmatch(row.mark):
            remark("Excused, and left so", row.label)
        elif not has_work and not gets_zero:
            remark("Left as they were, with no work to mark", row.label)
        elif is_final(result) or not has_work:
            total = round(result.total * export.scale, 2)
            if export.maximum and total > export.maximum and export.lms == MOODLE:
                remark("Cut to the maximum, since Moodle skips more", f"{row.label} from {total:g}")
                total = export.maximum
            elif export.maximum and total > export.maximum and export.lms == BRIGHTSPACE:
                remark("Brightspace caps these, unless the item can exceed its maximum", row.label)
            if number_in(row.mark) != total:
                cells[row.line] = points(total).replace(".", export.decimal_mark)
                if not is_blank:
                    remark("Marks replaced", f"{row.label} from {row.mark} to {cells[row.line]}")
            if result.needs_attention and has_work:
                remark("Entered, but look at these before you upload", row.label)
    scaled = f", scaled to {export.maximum:g}" if export.scale != 1 else ""
    notes.append(f"Marks entered under '{export.heading}'{scaled}: {len(cells):,}.")
    notes += (f"{heading}: {listed(students)}." for heading, students in sorted(remarks.items()))
    file = Path(export.file)
    return {f"{file.stem}-filled{file.suffix}": _with_cells(export, cells).encode(export.encoding)}


def minimal_import(results: ClassResults, notes: list[str]) -> dict[str, bytes]:
    """Students without a mark have no row, since a blank cell may erase the mark they have."""
    lms, title = results.origin.lms, results.origin.column or results.scheme.title
    if not lms:
        return {}
    marked = [result for result in results.students if _has_work(result) and is_final(result)]
    rows = {result.student: row for result in marked if (row := _import_row(lms, result))}
    if marked and not rows:
        notes.append(_NEEDS_EXPORT[lms])
    if not rows:
        return {}
    if left_out := [result.student for result in marked if result.student not in rows]:
        notes.append(f"Not entered, for want of an id that {lms} imports: {listed(left_out)}.")
    header = {
        CANVAS: ["Student", "ID", "Section", title],
        BLACKBOARD: ["Username", title],
        BRIGHTSPACE: ["OrgDefinedId", "Username", f"{title} Points Grade", "End-of-Line Indicator"],
    }[lms]
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL if lms == BLACKBOARD else csv.QUOTE_MINIMAL).writerows(
        map(for_spreadsheet, row) for row in (header, *rows.values())
    )
    if lms != BLACKBOARD:
        notes.append(f"{lms} takes '{title}' for a new column unless it has one of that name.")
    elif "|" not in title:
        notes.append(f"Blackboard makes '{title}' a new text column. {_NEEDS_EXPORT[lms]}")
    return {f"{lms.lower()}.csv": text.getvalue().encode()}


def _has_work(result: StudentResult) -> bool:
    """Work may have been handed in on paper, and marked by hand."""
    return result.handed_in or any(mark.is_by_hand for mark in result.marks)


def _import_row(lms: str, result: StudentResult) -> list[str] | None:
    ids, total = result.identity.ids, points(result.total)
    if lms == CANVAS and LMS_ID in ids:
        return [result.identity.name, ids[LMS_ID], "", total]
    if lms == BLACKBOARD and LOGIN in ids:
        return [ids[LOGIN], total]
    if lms == BRIGHTSPACE and ids.keys() & {NUMBER, LOGIN}:
        return [*(f"#{ids[kind]}" if kind in ids else "" for kind in (NUMBER, LOGIN)), total, "#"]
    return None


def _with_cells(export: Export, cells: dict[int, str]) -> str:
    """The text with one cell changed on each of these lines. csv would requote all the others."""
    separator = re.escape(export.separator)
    cell = re.compile(rf' *(?:"(?:[^"]|"")*")?[^{separator}\r\n]*')
    text = export.text
    starts = [0, *(ending.end() for ending in re.finditer(r"\r\n|\r|\n", text))]
    pieces, copied = [], 0
    for line, mark in sorted(cells.items()):
        spans = [_span(cell, text, starts[line - 1])]
        while len(spans) <= export.column and text.startswith(export.separator, spans[-1][1]):
            spans.append(_span(cell, text, spans[-1][1] + 1))
        start, end = spans[-1]
        # A row may stop short of its empty cells.
        if missing := export.column + 1 - len(spans):
            start = end
        if text.startswith('"', start, end) or export.separator in mark:
            mark = f'"{mark}"'
        pieces += [text[copied:start], export.separator * missing, mark]
        copied = end
    return "".join([*pieces, text[copied:]])


def _span(cell: re.Pattern[str], text: str, start: int) -> tuple[int, int]:
    found = cell.match(text, start)
    return found.span() if found else (start, start)
