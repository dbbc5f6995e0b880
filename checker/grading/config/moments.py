"""Reads dates, times and zones as people and LMSs write them, and refuses what is ambiguous."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from dateutil import parser

from checker.errors import did_you_mean

_MAX_LENGTH = 100
_UNIVERSAL = ("Z", "UTC", "GMT")
# Hours from UTC. CST and IST each name several zones, and so are not here.
_ABBREVIATIONS = {
    "EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "BST": 1,
    "CET": 1, "CEST": 2, "MEZ": 1, "MESZ": 2, "EET": 2, "EEST": 3, "SAST": 2, "JST": 9,
    "HKT": 8, "SGT": 8, "AWST": 8, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13,
}  # fmt: skip
_OFFSET = re.compile(r"(?:UTC|GMT)? ?([+-])(\d\d?)(?::?(\d\d))?", re.IGNORECASE)
_TIME_THEN_ZONE = re.compile(
    r"(.*?\d:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]\.?m\b\.?)?|.*\d ?[ap]m\b)(?: o'clock| Uhr)?(.*)",
    re.IGNORECASE,
)
_NUMERIC_DATE = re.compile(r"(?<![\d:./-])(\d\d?)([/.-])(\d\d?)\2(\d{4}|\d\d)(?![\d:])")
# With German, French and Spanish, the other languages in which Moodle worksheets are read.
_MONTHS = (
    "jan january januar janvier enero, feb february februar février febrero, "
    "mar march märz mars marzo, apr april avril abril, may mai mayo, jun june juni juin junio, "
    "jul july juli juillet julio, aug august août agosto, "
    "sep sept september septembre septiembre, oct october oktober octobre octubre, "
    "nov november novembre noviembre, dec december dezember décembre diciembre"
)
_FILLERS = (
    "de um à montag dienstag mittwoch donnerstag freitag samstag sonntag lundi mardi mercredi "
    "jeudi vendredi samedi dimanche lunes martes miércoles jueves viernes sábado domingo"
)


class BadMoment(Exception):
    """The text is a sentence that quotes the value and says how to write it."""


class _Words(parser.parserinfo):
    MONTHS = [tuple(names.split()) for names in _MONTHS.split(",")]  # type: ignore[misc]  # noqa: RUF012
    JUMP = [*parser.parserinfo.JUMP, *_FILLERS.split()]  # noqa: RUF012


_PARSER = parser.parser(_Words())


def read_moment(text: str, home: tzinfo | None, day_first: bool | None = None) -> datetime:
    """It has no zone if the text has none. `home` explains its own abbreviations."""
    clock, zone = split_zone(text)
    moment = _wall_clock(clock, text, day_first)
    if not zone:
        return moment
    for fold in (0, 1):
        if home and (local := moment.replace(tzinfo=home, fold=fold)).tzname() == zone.upper():
            return local
    if (hours := _ABBREVIATIONS.get(zone.upper())) is not None:
        return moment.replace(tzinfo=timezone(timedelta(hours=hours), zone.upper()))
    return moment.replace(tzinfo=read_zone(zone))


def split_zone(text: str) -> tuple[str, str]:
    found = len(text) <= _MAX_LENGTH and _TIME_THEN_ZONE.fullmatch(" ".join(text.split()))
    if not found:
        raise BadMoment(f"'{text[:_MAX_LENGTH]}' needs a date and a time, as in 2027-03-09 23:59.")
    return found[1], found[2].strip(" ,()[]")


def read_zone(name: str) -> tzinfo:
    if name.upper() in _UNIVERSAL:
        return UTC
    if (offset := _OFFSET.fullmatch(name)) and int(offset[2]) <= 14 and int(offset[3] or 0) < 60:
        shift = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return timezone(shift if offset[1] == "+" else -shift)
    if known := _zones().get(name.lower().replace(" ", "_")):
        return ZoneInfo(known)
    hint = did_you_mean(name, _zones().values()) if "/" in name else ""
    raise BadMoment(
        f"'{name}' does not name one time zone. Write it as America/New_York, UTC or +01:00.{hint}"
    )


def day_comes_first(texts: Iterable[str]) -> bool | None:
    """What dates such as 25/02/2027 show of the order in their column, if they agree."""
    dates = [date for text in texts if (date := _NUMERIC_DATE.search(text))]
    orders = {int(date[1]) > 12 for date in dates if max(int(date[1]), int(date[3])) > 12}
    return orders.pop() if len(orders) == 1 else None


def is_unclear(moment: datetime) -> bool:
    """Whether a change of the clocks skips this time of day, or repeats it."""
    return moment.replace(fold=0).utcoffset() != moment.replace(fold=1).utcoffset()


def shown(moment: datetime) -> str:
    zone = f" {moment.tzinfo}" if moment.tzinfo else ""
    return f"{moment.day} {moment:%B %Y, %H:%M}{zone}"


@cache
def _zones() -> dict[str, str]:
    # Etc/GMT+1 lies west of Greenwich, which nobody expects.
    names = (name for name in available_timezones() if "/" in name and "GMT" not in name)
    return {name.lower(): name for name in names}


def _wall_clock(clock: str, text: str, day_first: bool | None) -> datetime:
    if date := _NUMERIC_DATE.search(clock):
        clock = clock.replace(date[0], _year_first(date, text, day_first), 1)
    try:
        # Whatever the text leaves out would be filled in from the default.
        one, other = (
            _PARSER.parse(clock, default=default, ignoretz=True)
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 2))
        )
    except (ValueError, OverflowError):
        raise BadMoment(f"'{text}' is not a date and time such as 2027-03-09 23:59.") from None
    has_year = re.search(rf"{one.year}|\d-[^\W\d]+-{one.year % 100}\b", clock)
    if one != other or not has_year or not 1990 < one.year < 2200:
        raise BadMoment(f"'{text}' needs a whole date with its year, as in 2027-03-09 23:59.")
    return one


def _year_first(date: re.Match[str], text: str, day_first: bool | None) -> str:
    first, second = int(date[1]), int(date[3])
    if len(date[4]) == 2 and date[2] == "-":
        raise BadMoment(f"'{text}' needs its year in full, as in 2027-03-09 23:59.")
    # Nobody who writes dates with dots puts the month first.
    if date[2] == "." or max(first, second) > 12 or first == second:
        day_first = date[2] == "." or first > 12
    if day_first is None:
        raise BadMoment(
            f"'{text}' may have the day or the month first. Write it as in 2027-03-09 23:59."
        )
    day, month = (first, second) if day_first else (second, first)
    return f"{date[4].rjust(3, '0').rjust(4, '2')}-{month:02}-{day:02}"
