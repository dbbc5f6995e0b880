"""Reads a table as a person, a spreadsheet or an LMS saved it. Every cell stays text."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, time
from itertools import islice
from pathlib import Path
from typing import Any

from checker.errors import UsageError

MAX_BYTES = 20_000_000
MAX_ROWS = 200_000
MAX_CELLS = 5_000_000
_MAX_UNPACKED_BYTES = 100_000_000
# The header is looked for in so many rows.
_TOP = 30
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_SEPARATOR_LINE = re.compile(r'\A"?sep=(.)"?[,;\t]*(?=[\r\n])', re.IGNORECASE)
_KEPT_AS_TEXT = re.compile(r'\A="(.*)"\Z')
# What comes along unseen when text is pasted from a web page.
_PASTED = str.maketrans("\xa0\u202f", "  ", "\u200b\u200e\u200f\u202a\u202c\ufeff")
_NO_TABLES = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Excel file",
    b"%PDF": "a PDF",
    b"{\\rtf": "a rich-text document",
}


class BadTable(UsageError):
    """The message names the file and, where there is one, the line."""


@dataclass(frozen=True)
class Row:
    line: int
    cells: list[str]

    def __getitem__(self, column: int | None) -> str:
        """A column that the table or this row lacks is blank."""
        return self.cells[column] if column is not None and column < len(self.cells) else ""


@dataclass(frozen=True)
class Saved:
    """How a text file was written. `text` encodes to its very bytes, byte-order mark included."""

    text: str
    encoding: str
    separator: str


@dataclass(frozen=True)
class Table:
    name: str
    # Empty if no row has a known heading. Then `rows` holds every row.
    header: list[str]
    rows: list[Row]
    header_line: int = 0
    # None for a workbook.
    saved: Saved | None = field(default=None, repr=False)

    def column(self, *headings: str) -> int | None:
        """The first of these headings that the table has."""
        keys = [*map(heading_key, self.header)]
        for heading in headings:
            if keys.count(key := heading_key(heading)) > 1:
                raise self.mistake(self.header_line, f"two columns are called '{heading}'.")
            if key in keys:
                return keys.index(key)
        return None

    def mistake(self, line: int, text: str) -> BadTable:
        return BadTable(f"{self.name}, line {line}: {text}")


def heading_key(heading: str) -> str:
    """`Student ID`, `student_id` and ` StudentID ` are one heading."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", heading).casefold())


def read_table(source: Path | bytes, headings: Collection[str], name: str = "") -> Table:
    """The header is the row near the top that has the most of `headings`."""
    name = name or (source.name if isinstance(source, Path) else "the table")
    data = table_bytes(source) if isinstance(source, Path) else source
    if len(data) > MAX_BYTES:
        raise BadTable(f"{name} is larger than {MAX_BYTES // 1_000_000} MB.")
    for signature, kind in _NO_TABLES.items():
        if data.startswith(signature):
            raise BadTable(f"{name} is {kind}. Save it as CSV or .xlsx.")
    known = {*map(heading_key, headings)}
    if data.startswith(b"PK\x03\x04"):
        saved, rows = None, _workbook_rows(data, known, name)
    else:
        saved = _saved(data, known, name)
        rows = _within_limits(_text_rows(saved.text, saved.separator, name), name)
    if not rows:
        raise BadTable(f"{name} is empty.")
    found, place = _header(rows[:_TOP], known)
    if not found:
        return Table(name, [], rows, saved=saved)
    header = rows[place]
    table = Table(name, header.cells, rows[place + 1 :], header.line, saved)
    for row in table.rows if saved else ():
        # An unquoted comma shifts every later cell into the wrong column.
        if any(row.cells[len(header.cells) :]):
            raise table.mistake(row.line, "this row has more cells than the header.")
    return table


def table_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise BadTable(f"Cannot read {path}: {error.strerror}.") from None


def _saved(data: bytes, known: set[str], name: str) -> Saved:
    from charset_normalizer import from_bytes

    readings = from_bytes(data, cp_isolation=_ENCODINGS, threshold=9, preemptive_behaviour=False)
    best = min(readings, key=lambda reading: reading.encoding != "utf_8", default=None)
    if best is None or "\0" in str(best):
        raise BadTable(f"{name} is not text that can be read. Save it as CSV UTF-8 or .xlsx.")
    # Naming the byte order keeps the mark in the text.
    byte_order = "_be" if data.startswith(b"\xfe") else "_le"
    encoding = best.encoding + (byte_order if best.encoding == "utf_16" else "")
    text = data.decode(encoding)
    if stated := _SEPARATOR_LINE.match(text.lstrip("\ufeff")):
        return Saved(text, encoding, stated[1])

    def fit(separator: str) -> tuple[int, ...]:
        top = [*islice(_text_rows(text[:200_000], separator, name, is_strict=False), _TOP)]
        found, place = _header(top, known)
        widths = Counter(len(row.cells) for row in top[place:])
        if found:
            width = len(top[place].cells)
            return found, width > 1, widths[width]
        return 0, max((rows for width, rows in widths.items() if width > 1), default=0)

    return Saved(text, encoding, max("\t;,", key=fit))


def _text_rows(text: str, separator: str, name: str, is_strict: bool = True) -> Iterator[Row]:
    text = _SEPARATOR_LINE.sub("", text.lstrip("\ufeff"))
    # A quote that never closes swallows the rows below it, and so this last one.
    lines = io.StringIO(f"{text}\n\0", newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line = 1
    with suppress(csv.Error):
        for cells in reader:
            if cells == ["\0"]:
                return
            if cells and cells[-1].endswith("\0"):
                break
            if any(cleaned := [*map(_cleaned, cells)]):
                yield Row(line, cleaned)
            line = reader.line_num + 1
    if is_strict:
        raise BadTable(f"{name}, line {line}: a quote is never closed, or a cell is far too long.")


def _cleaned(cell: str) -> str:
    return unicodedata.normalize("NFC", _KEPT_AS_TEXT.sub(r"\1", cell.translate(_PASTED).strip()))


def _header(top: list[Row], known: set[str]) -> tuple[int, int]:
    """How many known headings the best row has, and its place."""
    counts = [len(known.intersection(map(heading_key, row.cells))) for row in top]
    # Of rows that tie, a title such as `Class:` is the narrower.
    ranks = [(n, n and sum(map(bool, row.cells))) for n, row in zip(counts, top, strict=True)]
    return (max(counts), ranks.index(max(ranks))) if top else (0, 0)


def _within_limits(rows: Iterator[Row], name: str) -> list[Row]:
    kept, cells = [], 0
    for row in rows:
        kept.append(row)
        cells += len(row.cells)
        if len(kept) > MAX_ROWS or cells > MAX_CELLS:
            raise BadTable(f"{name} has more than {MAX_ROWS:,} rows or {MAX_CELLS:,} cells.")
    return kept


def _workbook_rows(data: bytes, known: set[str], name: str) -> list[Row]:
    """Those of the first sheet with the most known headings."""
    from openpyxl import load_workbook

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as packed:
            if sum(entry.file_size for entry in packed.infolist()) > _MAX_UNPACKED_BYTES:
                raise BadTable(f"{name} unpacks to over {_MAX_UNPACKED_BYTES // 1_000_000} MB.")
        with warnings.catch_warnings(action="ignore"):
            book = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            tops = [[*islice(_sheet_rows(sheet), _TOP)] for sheet in book.worksheets]
            ranks = [(_header(top, known)[0], bool(top)) for top in tops]
            return _within_limits(_sheet_rows(book.worksheets[ranks.index(max(ranks))]), name)
    except BadTable:
        raise
    except Exception:  # openpyxl lets through whatever its XML and zip readers raise.
        raise BadTable(f"{name} is not a workbook that can be read. Save it as CSV.") from None


def _sheet_rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # Some programs state a wrong size.
    for line, cells in enumerate(islice(sheet.iter_rows(), 10 * MAX_ROWS), start=1):
        if any(texts := [_cleaned(_shown(cell)) for cell in cells]):
            yield Row(line, texts)


def _shown(cell: Any) -> str:
    match cell.value:
        case None:
            return ""
        case datetime() as moment if moment.time() == time() and "h" not in cell.number_format:
            return moment.date().isoformat()
        case int() | float() as number if number % 1 == 0 and not isinstance(number, bool):
            # A format such as 000000 is how a spreadsheet shows an id's leading zeros.
            digits = len(cell.number_format) if re.fullmatch("0+", cell.number_format) else 1
            return f"{int(number):0{digits}d}"
    return str(cell.value)
