"""Reads the people out of a roster, an exported gradebook or a times file."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from checker.grading.intake.identity import (
    ANONYMOUS,
    BLACKBOARD,
    BRIGHTSPACE,
    CANVAS,
    EMAIL,
    LMS_ID,
    LOGIN,
    MOODLE,
    NUMBER,
)
from checker.grading.intake.tables import BadTable, Row, Table, heading_key, read_table


def _headings(text: str) -> list[str]:
    return [heading.strip() for heading in text.split(",")]


_IDS = {
    LMS_ID: _headings("canvas user id, canvas id, brightspace user id, lms id, participant"),
    NUMBER: _headings(
        "sis user id, org defined id, student id, student number, student no, id number, sis id, "
        "sid, candidate number, matrikelnummer, matricule, id, user id, identifier, number"
    ),
    LOGIN: _headings("sis login id, username, login id, login, net id, user, benutzername"),
    EMAIL: _headings(
        "email, email address, mail, e-mail-adresse, adresse de courriel, dirección de correo"
    ),
    ANONYMOUS: _headings("anonymous id"),
}
_FULL_NAME = _headings(
    "full name, student name, name, student, sortable name, vollständiger name, nom complet, "
    "nombre completo"
)
_FIRST_NAME = _headings("first name, given name, forename, first, vorname, prénom, nombre")
_LAST_NAME = _headings(
    "last name, surname, family name, last, nachname, nom, apellidos, apellido(s), name"
)
_GROUP = _headings("group, group name, team, team name, gruppe, groupe, grupo")
_ROLE = _headings("role")
_STAFF = re.compile(r"teacher|instructor|lecturer|designer|observer|grader|^ta$|assistant", re.I)
_SUBMITTED = _headings(
    "last modified (submission), zuletzt geändert (abgabe), dernière modification (travail remis), "
    "última modificación (entrega)"
)
TIME = _SUBMITTED + _headings(
    "submitted at, submitted, submitted on, submission time, submission date, date submitted, "
    "time submitted, handed in, timestamp, date time, time, date"
)
# What marks a Moodle worksheet, in each language that is read.
_GRADE_MODIFIED = _headings(
    "last modified (grade), zuletzt geändert (bewertung), dernière modification (note), "
    "última modificación (calificación)"
)
_PERSONAL = [*(h for each in _IDS.values() for h in each), *_FULL_NAME, *_FIRST_NAME, *_LAST_NAME]
_ROUNDED_ID = re.compile(r"\d[.,]\d+E\+\d+")
# Canvas's preview account.
_TEST_STUDENTS = ("Student, Test", "Test Student")


@dataclass(eq=False)
class Person:
    name: str
    ids: dict[str, str]
    groups: list[str] = field(default_factory=list)
    # The key of this person's row in the exported gradebook.
    row: str = ""

    @property
    def label(self) -> str:
        some_id = next(iter(self.ids.values()), "")
        return f"{self.name} ({some_id})" if self.name and some_id else self.name or some_id


@dataclass(frozen=True)
class Sheet:
    table: Table
    # Empty if it is no LMS's export.
    lms: str
    people: list[tuple[Person, Row]]


def read_sheet(path: Path) -> Sheet:
    table = read_table(path, [*_PERSONAL, *_GROUP, *TIME])
    lms = _lms_of(table)
    columns = {kind: table.column(*headings) for kind, headings in _IDS.items()}
    if lms == CANVAS:
        columns |= {LMS_ID: table.column("id"), NUMBER: table.column("sis user id")}
    elif lms == MOODLE:
        first = next(n for n, heading in enumerate(table.header) if heading)
        columns |= {LMS_ID: first, NUMBER: None if columns[NUMBER] == first else columns[NUMBER]}
    names = [table.column(*_FIRST_NAME), table.column(*_LAST_NAME)]
    if None in names:
        full_name = table.column(*_FULL_NAME)
        names = names if full_name is None else [full_name]
    # A column called `Student` holds ids, unless it reads like names.
    student = table.column("student")
    if not lms and columns[NUMBER] is None and not any(" " in row[student] for row in table.rows):
        columns[NUMBER], names = student, [None if name == student else name for name in names]
    if all(column is None for column in (*columns.values(), *names)):
        raise BadTable(
            f"{table.name} has no column that says who each student is. "
            "Head one `ID`, `Username`, `Email` or `Name`."
        )
    group, role = table.column(*_GROUP), table.column(*_ROLE)
    people = []
    for row in table.rows:
        ids = {kind: _id(row, column, table) for kind, column in columns.items()}
        ids = {kind: value for kind, value in ids.items() if value not in ("", "-")}
        if LMS_ID in ids:
            ids[LMS_ID] = re.sub(r"^\D+(?=\d+$)", "", ids[LMS_ID])  # Participant 7301
        name = _name([row[column] for column in names if row[column]], lms)
        is_student = not _STAFF.search(row[role]) and row.cells != table.header
        if lms == CANVAS:
            is_student &= bool(ids) and name not in _TEST_STUDENTS
        if is_student and heading_key(name + "".join(ids.values())):
            people.append((Person(name, ids, [row[group]] if row[group] else []), row))
    if not people:
        raise BadTable(f"{table.name} lists no students.")
    return Sheet(table, lms, people)


def is_personal(heading: str) -> bool:
    return heading_key(heading) in {*map(heading_key, [*_PERSONAL, *_GROUP, *_ROLE, "section"])}


def _lms_of(table: Table) -> str:
    keys = [key for key in map(heading_key, table.header) if key]
    if table.column(*_GRADE_MODIFIED) is not None:
        return MOODLE
    if "endoflineindicator" in keys or "orgdefinedid" in keys:
        return BRIGHTSPACE
    if any(re.search(r"\]\s*\|\s*\d+$", heading) for heading in table.header):
        return BLACKBOARD
    has_canvas_columns = "sisloginid" in keys or any(
        re.search(r" \(\d+\)$", heading) for heading in table.header
    )
    is_canvas = has_canvas_columns or keys[:2] == ["student", "id"]
    return CANVAS if is_canvas and {"id", "section"} <= {*keys} else ""


def _name(parts: list[str], lms: str) -> str:
    # Canvas writes the last name first, and so it stands in the names of its files.
    if lms == CANVAS:
        return ", ".join(reversed(parts))
    # Beside a first name, `Name` may be the last name or the whole.
    return parts[1] if len(parts) == 2 and parts[1].startswith(f"{parts[0]} ") else " ".join(parts)


def _id(row: Row, column: int | None, table: Table) -> str:
    if _ROUNDED_ID.fullmatch(row[column]):
        raise table.mistake(
            row.line, f"a spreadsheet has rounded the id {row[column]}. Export the table again."
        )
    # Both signs only keep a spreadsheet from dropping the zeros. A data frame adds the .0.
    return re.sub(r"^(\d+)\.0$", r"\1", row[column].lstrip("#'"))
