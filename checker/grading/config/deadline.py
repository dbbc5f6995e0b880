"""When work is due, and what lateness costs."""

import math
import re
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta, tzinfo
from pathlib import Path

import yaml

from checker.grading.config.moments import (
    BadMoment,
    is_unclear,
    read_moment,
    read_zone,
    shown,
    split_zone,
)
from checker.grading.config.nodes import Mistake, keys_of, pairs_of, text_of
from checker.grading.config.sheets import choice_of

# The keys of grading.yml that are read here.
KEYS: tuple[str, ...] = ("due", "timezone", "late", "extensions", "attempt")
_UNITS = {
    "week": timedelta(weeks=1),
    "day": timedelta(days=1),
    "hour": timedelta(hours=1),
    "minute": timedelta(minutes=1),
}
_SPELLINGS = {"hr": "hour", "min": "minute"} | {s: unit for unit in _UNITS for s in (unit, unit[0])}
_AMOUNT = re.compile(rf"\+? ?(\d{{1,4}}(?:\.\d+)?) ?({'|'.join(_SPELLINGS)})s?(?![a-z]),? ?")


@dataclass(frozen=True)
class Lateness:
    """`share` is the part of the student's total that is deducted."""

    share: float = 0.0
    note: str = ""


@dataclass(frozen=True)
class Penalty:
    """`rate` is for each `unit` that has begun. Work within the grace is not late."""

    rate: float = 0.0
    unit: str = "day"
    cap: float = 1.0
    grace: timedelta = timedelta()


@dataclass(frozen=True)
class Deadline:
    due: datetime
    # The zone of times that state none, and whether grading.yml says so.
    zone: tzinfo
    is_zone_stated: bool = False
    penalty: Penalty = Penalty()
    # Later due times, by the student as the instructor typed them.
    extensions: dict[str, datetime] = field(default_factory=dict)
    prefers_on_time: bool = False

    def __str__(self) -> str:
        """For students, so without anyone's extension."""
        penalty = self.penalty
        text = f"{self.due:%A} {shown(self.due)}."
        if penalty.rate:
            cap = f", up to {percent(penalty.cap)}" if penalty.cap < 1 else ""
            text += f" Late work loses {percent(penalty.rate)} of its marks"
            text += f" for each {penalty.unit} or part of one{cap}."
        if penalty.grace:
            text += f" There is a grace of {spelled(penalty.grace)}."
        return text

    def delay(self, moment: datetime, due: datetime) -> timedelta:
        """Zero for work that is on time or within the grace."""
        # Python subtracts times of one zone by their clocks, and so misses a change of the clocks.
        delay = self.placed(moment).astimezone(UTC) - due.astimezone(UTC)
        return delay if delay > self.penalty.grace else timedelta()

    def share(self, moment: datetime, due: datetime) -> float:
        begun = math.ceil(self.delay(moment, due) / _UNITS[self.penalty.unit])
        return round(min(begun * self.penalty.rate, self.penalty.cap), 9)

    def lateness(self, moment: datetime, due: datetime, what: str = "the due time") -> Lateness:
        if not (delay := self.delay(moment, due)):
            return Lateness()
        share = self.share(moment, due)
        cost = f"{percent(share)} is deducted" if share else "no penalty is set"
        when = shown(self.placed(moment))
        return Lateness(share, f"Handed in on {when}, {spelled(delay)} after {what}: {cost}.")

    def placed(self, moment: datetime) -> datetime:
        return moment if moment.tzinfo else moment.replace(tzinfo=self.zone)


def percent(share: float) -> str:
    return f"{share * 100:g}%"


def spelled(span: timedelta) -> str:
    minutes = math.ceil(span / _UNITS["minute"])
    counts = {"day": minutes // 1440, "hour": minutes % 1440 // 60, "minute": minutes % 60}
    return " ".join(f"{n} {unit}{'s' * (n != 1)}" for unit, n in counts.items() if n)


def read_deadline(given: dict[str, yaml.Node], folder: Path) -> Deadline | None:
    if "due" not in given:
        if needless := next((key for key in KEYS if key in given), None):
            raise Mistake(given[needless], f"`{needless}` needs `due:` too.")
        return None
    try:
        zone = read_zone(text_of(given["timezone"], "`timezone`")) if "timezone" in given else None
    except BadMoment as problem:
        raise Mistake(given["timezone"], str(problem)) from None
    due = _due(given["due"], zone)
    return Deadline(
        due,
        zone or due.tzinfo or UTC,
        zone is not None,
        _penalty(given["late"]) if "late" in given else Penalty(),
        _extensions(given["extensions"], due) if "extensions" in given else {},
        bool(choice_of(given, "attempt", {"last": False, "on_time": True})),
    )


def _due(node: yaml.Node, zone: tzinfo | None) -> datetime:
    text = text_of(node, "a due time")
    try:
        clock, zone_name = split_zone(text)
        # No abbreviations: people write EST all summer.
        zone = read_zone(zone_name) if zone_name else zone
        due = read_moment(clock, None).replace(tzinfo=zone)
    except BadMoment as problem:
        raise Mistake(node, str(problem)) from None
    if zone is None:
        raise Mistake(node, f"'{text}' needs its time zone, as in `{text} America/New_York`.")
    if is_unclear(due):
        raise Mistake(node, f"the clocks change at '{text}'. Give its offset, such as +01:00.")
    # 23:59 stands for midnight, so the whole of that minute is in time.
    is_last_minute = due.minute == 59 and clock.count(":") == 1
    return due.replace(second=59) if is_last_minute else due


def _penalty(node: yaml.Node) -> Penalty:
    given = keys_of(node, "`late`", ["per_day", "per_hour", "cap", "grace"])
    rates = [key for key in given if key.startswith("per_")]
    if len(rates) > 1 or ("cap" in given and not rates):
        raise Mistake(node, "`late` needs either `per_day` or `per_hour`.")
    grace = _span(text_of(given["grace"], "`grace`")) if "grace" in given else timedelta()
    if grace is None:
        raise Mistake(given["grace"], "`grace` needs a unit, as in `15 minutes`.")
    return Penalty(
        _share(given[rates[0]], rates[0]) if rates else 0.0,
        rates[0].removeprefix("per_") if rates else "day",
        _share(given["cap"], "cap") if "cap" in given else 1.0,
        grace,
    )


def _share(node: yaml.Node, key: str) -> float:
    """A bare 1 might be a point, a hundredth or everything."""
    text = text_of(node, f"`{key}`")
    if not (found := re.fullmatch(r"(\d+(?:\.\d+)?) ?%", text)) or float(found[1]) > 100:
        raise Mistake(node, f"`{key}` needs a percentage up to 100%, such as 10%, not '{text}'.")
    return float(found[1]) / 100


def _span(text: str) -> timedelta | None:
    if text == "0":
        return timedelta()
    if not text or len(text) > 50 or _AMOUNT.sub("", text.lower()):
        return None
    amounts = _AMOUNT.findall(text.lower())
    return sum((float(n) * _UNITS[_SPELLINGS[unit]] for n, unit in amounts), timedelta())


def _extensions(node: yaml.Node, due: datetime) -> dict[str, datetime]:
    extensions = {}
    for key, value in pairs_of(node, "`extensions`", "s0123: 2 days"):
        text = text_of(value, "an extension")
        if (span := _span(text)) is None and len(text) < len("1.1.27 1pm"):
            raise Mistake(value, f"'{text}' should be such as `2 days` or `2027-03-12 23:59`.")
        if span is None:
            later = _due(value, due.tzinfo)
        elif span.seconds:
            later = (due.astimezone(UTC) + span).astimezone(due.tzinfo)
        else:  # Whole days keep the time of day, even if the clocks change.
            later = due + span
        if later < due:
            raise Mistake(value, f"this extension ends before the due time, {shown(due)}.")
        extensions[text_of(key, "a student")] = later
    return extensions
