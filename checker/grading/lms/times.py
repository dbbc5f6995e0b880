"""Reads when work was handed in, from a times file or Moodle's worksheet."""

import re
from collections.abc import Callable

from checker.grading.config.deadline import Deadline
from checker.grading.config.moments import BadMoment, day_comes_first, read_moment
from checker.grading.intake.tables import BadTable, Row, Table, heading_key
from checker.grading.lms.people import TIME, Sheet
from checker.grading.lms.seating import Seating, share_work

_NO_TIME = ("", "-", "' -", "n/a")


def enter_times(sheet: Sheet, deadline: Deadline, seating: Seating, notes: list[str]) -> None:
    """A download holds the last attempt, so of several times the latest counts."""
    table, entered = sheet.table, set()
    text_of, zone_of = _readers(table)
    day_first = day_comes_first(text_of(row) for _, row in sheet.people)
    may_lack_zeros = not any(v[:1] == "0" for p, _ in sheet.people for v in p.ids.values())
    for person, row in sheet.people:
        if text_of(row).lower() in _NO_TIME:
            continue
        try:
            time = read_moment(text_of(row), deadline.zone, day_first)
            if not time.tzinfo and (zone := zone_of(row)):
                time = read_moment(f"{text_of(row)} {zone}", deadline.zone, day_first)
        except BadMoment as problem:
            raise table.mistake(row.line, str(problem)) from None
        if not share_work(seats := seating.listed(person, may_lack_zeros)):
            who = "several students" if seats else "no student"
            notes.append(f"{table.name}, line {row.line}: {person.label} matches {who}.")
        elif work := seats[0].work:
            last = work.attempts[-1]
            times = [time, last.time] if work.key in entered and last.time else [time]
            last.time = max(times, key=lambda each: deadline.placed(each).timestamp())
            entered.add(work.key)


def _readers(table: Table) -> tuple[Callable[[Row], str], Callable[[Row], str]]:
    """For a row's time and its zone. The zone may have a column, or stand in the heading."""
    columns = [table.column("date", "submission date"), table.column("time", "submission time")]
    if None in columns:
        columns = [table.column(*TIME)]
    stated = ""
    for place, heading in enumerate(table.header if None in columns else ()):
        found = re.fullmatch(r"(.+?)(?: ?\((.+)\)|[ _](UTC|GMT))", heading, re.IGNORECASE)
        if found and heading_key(found[1]) in map(heading_key, TIME):
            columns, stated = [place], found[2] or found[3]
    if None in columns:
        raise BadTable(f"{table.name} has no column of times. Head it `Submitted at`.")
    zone = table.column("time zone", "zone", "tz")
    return (
        lambda row: " ".join(row[column] for column in columns).strip(),
        lambda row: row[zone] or stated,
    )
