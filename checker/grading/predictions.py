"""Finds and reads a student's file of predictions. It never sees the hidden labels."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

from checker.grading.intake.tables import BadTable, Row, Table, heading_key, read_table

_ID_HEADINGS = ("ID", "ImgId", "ids", "ImageId")
_CLASS_HEADINGS = (
    *("Prediction", "predictions", "predicted", "pred", "predicted class", "predicted label"),
    *("Class", "classes", "label", "labels"),
)
_TABLE_SUFFIXES = ("", ".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods", ".numbers")
_NUMBER = re.compile(r"[+-]?\d+([.,]\d*)?(e[+-]?\d+)?", re.ASCII)
_MAX_NAMED, _MAX_SHOWN = 10, 30


@dataclass(frozen=True)
class Predictions:
    """The class for each id in turn, and what had to be assumed in reading them."""

    labels: list[Any]
    notes: list[str]


def files_like(wanted: str, names: Iterable[str]) -> list[str]:
    """The likeliest first. Browsers, editors and LMSs add to a name, and people retype it."""
    words = re.findall(r"[^\W\d_]+|\d+", PurePosixPath(wanted).stem.casefold())
    pattern = re.compile(r"(?<![^\W_])" + r"[\W_]*".join(words) + r"(?![^\W_])")
    paths = {name: PurePosixPath(name.casefold()) for name in names}

    def likelihood(name: str) -> tuple[bool, int, bool, int, str]:
        path = paths[name]
        # Of numbered downloads, the longer name is the later.
        return (
            path.name == wanted.casefold(),
            -len(path.parts),
            path.suffix == ".csv",
            len(name),
            name,
        )

    alike = (n for n, p in paths.items() if p.suffix in _TABLE_SUFFIXES and pattern.search(p.stem))
    return sorted(alike, key=likelihood, reverse=True)


def read_predictions(
    source: Path | bytes, name: str, count: int, classes: Sequence[Any]
) -> Predictions:
    """The ids run from 1 to `count`. Raises BadTable with all that is wrong."""
    table = read_table(source, _ID_HEADINGS + _CLASS_HEADINGS, name)
    known = {_key(str(label)): label for label in classes}
    rows, notes = _id_and_class(table, known, count), []
    ids, given = ([_key(row[column]) for row in rows] for column in (0, 1))
    if not any(ids) and len(ids) == count:
        ids = _counting(1, count)
        notes.append("It has no ids, so its rows were taken in the order of the test data.")
    elif not any(ids):
        raise BadTable(f"{name} has no column of ids, and {len(ids)} rows for {count} examples.")
    elif sorted(ids) == sorted(_counting(0, count)):
        ids = _one_higher(ids)
        notes.append("Its ids count from 0, and should count from 1, so 1 was added to each.")
    from_zero = {*_counting(0, len(known))}
    if known.keys() == {*_counting(1, len(known))} and "0" in given and from_zero >= {*given}:
        given = _one_higher(given)
        notes.append("Its classes count from 0, and should count from 1, so 1 was added to each.")
    if faults := [*_faults_of_ids(rows, ids, count), *_faults_of_classes(rows, given, known)]:
        raise BadTable(" ".join([f"{name} cannot be scored.", *faults]))
    by_id = dict(zip(ids, given, strict=True))
    return Predictions([known[by_id[each]] for each in _counting(1, count)], notes)


def _key(cell: str) -> str:
    """`3`, `3.0`, `3,0`, `03` and `3.000e+00` are one value, as are `Wave` and `wave`."""
    text = unicodedata.normalize("NFKC", cell).strip().casefold()
    if _NUMBER.fullmatch(text) and (number := float(text.replace(",", "."))).is_integer():
        return f"{number:.0f}"
    return text


def _counting(start: int, count: int) -> list[str]:
    return [*map(str, range(start, start + count))]


def _one_higher(keys: list[str]) -> list[str]:
    return [str(int(key) + 1) for key in keys]


def _id_and_class(table: Table, known: Collection[str], count: int) -> list[Row]:
    """Two cells a row. The id is blank throughout if the file has only classes."""
    if not table.rows:
        raise BadTable(f"{table.name} holds no predictions.")
    id_column, class_column = table.column(*_ID_HEADINGS), table.column(*_CLASS_HEADINGS)
    if id_column is not None and class_column is not None and _width(table.rows) > 1:
        return [Row(row.line, [row[id_column], row[class_column]]) for row in table.rows]
    rows = _data_rows(table, known, count)
    columns = [column for column in range(_width(rows)) if any(row[column] for row in rows)]
    # pandas and R write their own row numbers first.
    numbers = [_key(row[0]) for row in rows]
    if len(columns) == 3 and numbers in (_counting(0, len(rows)), _counting(1, len(rows))):
        del columns[0]
    if len(columns) > 2:
        raise BadTable(f"{table.name} has {len(columns)} columns. It needs two: ID, Class.")
    is_ids = count > len(known) and [_key(row[columns[0]]) for row in rows] == _counting(1, count)
    if len(columns) == 1 and (is_ids or columns == [id_column]):
        raise BadTable(f"{table.name} has no column of classes.")
    if id_column == columns[-1] or (class_column == columns[0] and len(table.header) > 1):
        columns.reverse()
    id_column = columns[0] if len(columns) == 2 else None
    return [Row(row.line, [row[id_column], row[columns[-1]]]) for row in rows]


def _width(rows: list[Row]) -> int:
    return max(len(row.cells) for row in rows)


def _data_rows(table: Table, known: Collection[str], count: int) -> list[Row]:
    """Without the headings that were not recognised, and with one example in each row."""

    def is_data(cell: str) -> bool:
        return _key(cell) in known or bool(_NUMBER.fullmatch(cell.casefold()))

    rows = [_split_at_spaces(row, known) for row in table.rows]
    rows = rows[next((i for i, row in enumerate(rows) if any(map(is_data, row.cells))), 0) :]
    if len(rows) <= 2 < count and all(len(row.cells) == count for row in rows):
        return [Row(rows[-1].line, [row[i] for row in rows]) for i in range(count)]
    # pandas numbers the columns that were given no names.
    top = [heading_key(cell) for cell in rows[0].cells] if len(rows) == count + 1 else None
    return rows[top in (["0"], ["", "0"], ["0", "1"], ["", "0", "1"]) :]


def _split_at_spaces(row: Row, known: Collection[str]) -> Row:
    """numpy's savetxt parts its columns so, whatever the header has."""
    is_whole = len(row.cells) > 1 or _key(row[0]) in known
    return row if is_whole else Row(row.line, row[0].split())


def _faults_of_ids(rows: list[Row], ids: list[str], count: int) -> list[str]:
    expected, uses = dict.fromkeys(_counting(1, count)), Counter(ids)
    unknown = [
        _shown(row[0]) if key else f"a blank on line {row.line}"
        for row, key in zip(rows, ids, strict=True)
        if key not in expected
    ]
    groups = {
        "Missing ids": [key for key in expected if not uses[key]],
        "Repeated ids": [key for key in expected if uses[key] > 1],
        "Unknown ids": unknown,
    }
    faults = [f"{title}: {_listed(named)}." for title, named in groups.items() if named]
    return faults and [*faults, f"Each id from 1 to {count} needs exactly one row."]


def _faults_of_classes(rows: list[Row], given: list[str], known: dict[str, Any]) -> list[str]:
    first_lines: dict[str, Row] = {}
    for row, key in zip(rows, given, strict=True):
        if key not in known:
            first_lines.setdefault(key, row)
    unknown = [f"{_shown(row[1]) or 'a blank'} (line {row.line})" for row in first_lines.values()]
    allowed = _listed([*map(str, known.values())], most=_MAX_SHOWN)
    return [f"Unknown classes: {_listed(unknown)}. The classes are {allowed}."] if unknown else []


def _shown(cell: str) -> str:
    text = _key(cell) if _NUMBER.fullmatch(cell) else cell
    return text if len(text) <= _MAX_SHOWN else f"{text[:_MAX_SHOWN]}…"


def _listed(texts: list[str], most: int = _MAX_NAMED) -> str:
    more = f" and {len(texts) - most} more" if len(texts) > most else ""
    return ", ".join(texts[:most]) + more
