"""Finds when each student handed in and was due, and says what that costs."""

from dataclasses import dataclass, field
from datetime import datetime

from checker.errors import UsageError, did_you_mean
from checker.grading.deadline import Deadline, Lateness, percent, spelled
from checker.grading.identity import CANVAS, LMS_ID, MOODLE
from checker.grading.lms.directory import Directory, Evidence, Found
from checker.grading.lms.matching import Seat
from checker.grading.lms.people import TIME, Person, Sheet
from checker.grading.lms.work import Attempt
from checker.grading.moments import BadMoment, day_comes_first, is_unclear, read_moment, shown
from checker.grading.tables import BadTable, Row

_NO_TIME = ("", "-", "' -", "n/a")


@dataclass
class Timing:
    deadline: Deadline | None
    # Extended due times, by student.
    extended: dict[str, datetime] = field(default_factory=dict)
    # Whether anybody's time is known, so that a missing one stands out.
    has_times: bool = False

    def cost(self, attempt: Attempt, seat: Seat) -> float:
        if not (self.deadline and attempt.time):
            return 0.0
        return self.deadline.share(attempt.time, self._due(seat, self.deadline))

    def is_barred(self, attempt: Attempt, seat: Seat) -> bool:
        """Whether an earlier attempt should count in its place."""
        if not (self.deadline and attempt.time):
            return False
        is_late = bool(self.deadline.delay(attempt.time, self._due(seat, self.deadline)))
        return self.cost(attempt, seat) == 1 or (is_late and self.deadline.prefers_on_time)

    def lateness(self, attempt: Attempt, seat: Seat) -> tuple[Lateness, str]:
        """With a sentence, if the instructor has something to decide."""
        deadline = self.deadline
        if not (deadline and attempt.time):
            if attempt.is_marked_late:
                return (
                    Lateness(),
                    "Canvas marks this as late, but gives no time: nothing is deducted.",
                )
            is_on_time = seat.work and seat.work.lms == CANVAS
            if deadline and self.has_times and not is_on_time:
                return Lateness(), "No time of handing in is known, so nothing is deducted."
            return Lateness(), ""
        due, time = self._due(seat, deadline), deadline.placed(attempt.time)
        share, doubt = deadline.share(time, due), ""
        if not attempt.time.tzinfo and is_unclear(time):
            shares = {share, deadline.share(time.replace(fold=1), due)}
            share = min(shares)
            doubt = "The clocks changed at that time. The kinder reading counts." * (
                len(shares) > 1
            )
        extension = f" the extension to {shown(due)}" if seat.key in self.extended else ""
        if not (delay := deadline.delay(time, due)):
            is_needed = extension and deadline.delay(time, deadline.due)
            return Lateness(0.0, f"Handed in within{extension}." if is_needed else ""), doubt
        note = f"Handed in on {shown(time)}, {spelled(delay)} after{extension or ' the due time'}"
        if not deadline.penalty.rate:
            return Lateness(), f"{note}. No penalty is set, so nothing is deducted."
        return Lateness(share, f"{note}: {percent(share)} is deducted."), doubt

    def _due(self, seat: Seat, deadline: Deadline) -> datetime:
        return self.extended.get(seat.key, deadline.due)


def time_class(
    seats: list[Seat], deadline: Deadline | None, sheet: Sheet | None, lms: str, notes: list[str]
) -> Timing:
    """Sets the time of each last attempt that `sheet` has one for."""
    timing = Timing(deadline)
    if not deadline:
        return timing
    people = {Person(s.identity.name, s.identity.ids, s.groups): s for s in seats}
    directory = Directory()
    for person, seat in people.items():
        directory.add(person, aliases=[seat.key, seat.identity.group])
    if sheet:
        _enter_times(sheet, deadline, directory, people, notes)
    for typed, due in deadline.extensions.items():
        found = directory.with_id(typed) or directory.named(typed) or directory.members(typed)
        found = found or [p for p, s in people.items() if typed in s.key.split("_")]
        if len(found) > 1 and found != directory.members(typed) and not _share_work(found, people):
            raise UsageError(
                f"The extension for '{typed}' could be for "
                f"{' or '.join(people[p].key for p in found[:5])}. Write one of those."
            )
        for seat in (people[person] for person in found):
            timing.extended[seat.key] = max(due, timing.extended.get(seat.key, due))
        if not found:
            near = [people[person].key for person in directory.without_zeros(typed)]
            hint = did_you_mean(typed, near or [seat.key for seat in seats])
            notes.append(f"The extension for '{typed}' matches no student, and is unused.{hint}")
    times = [each.time for s in seats if s.work for each in s.work.attempts if each.time]
    timing.has_times = bool(times)
    if not times:
        source = "the grading worksheet" if lms == MOODLE else "a times file (--times)"
        notes.append(
            "Nothing is deducted for lateness, because no times of handing in are known. "
            f"Give {source}."
        )
    elif not deadline.is_zone_stated and any(time.tzinfo is None for time in times):
        notes.append(
            f"The times of handing in state no zone, and were read as {deadline.zone}, like the "
            "due time. Add `timezone:` to grading.yml to confirm that, or to name another."
        )
    return timing


def _share_work(found: list[Person], people: dict[Person, Seat]) -> bool:
    return len({people[person].identity.group or person for person in found}) == 1


def _enter_times(
    sheet: Sheet,
    deadline: Deadline,
    directory: Directory,
    people: dict[Person, Seat],
    notes: list[str],
) -> None:
    table = sheet.table
    columns = [table.column("date", "submission date"), table.column("time", "submission time")]
    if None in columns:
        columns = [table.column(*TIME)]
    if None in columns:
        raise BadTable(f"{table.name} has no column of times. Head it `Submitted at`.")

    def text_of(row: Row) -> str:
        return " ".join(row[column] for column in columns).strip()

    day_first = day_comes_first(text_of(row) for _, row in sheet.people)
    has_zeros = any(v[:1] == "0" for p, _ in sheet.people for v in (p.name, *p.ids.values()))
    entered = set()
    for listed, row in sheet.people:
        if text_of(row).lower() in _NO_TIME:
            continue
        try:
            time = read_moment(text_of(row), deadline.zone, day_first)
        except BadMoment as problem:
            raise table.mistake(row.line, str(problem)) from None
        found = _find(listed, directory)
        is_other_id = has_zeros and found.evidence is Evidence.ID_WITHOUT_ZEROS
        if not found.people or is_other_id or not _share_work(found.people, people):
            notes.append(f"{table.name}, line {row.line}: {listed.label} is not one student here.")
        elif work := people[found.people[0]].work:
            # A download holds the last attempt, so of several times the latest counts.
            last = work.attempts[-1]
            times = [time, last.time] if work.key in entered and last.time else [time]
            last.time = max(times, key=lambda each: deadline.placed(each).timestamp())
            entered.add(work.key)


def _find(listed: Person, directory: Directory) -> Found:
    found = directory.find(listed.ids, listed.name)
    if found.people or LMS_ID in listed.ids:
        return found
    # A column called `Student` may hold an id, a group or a file's name.
    for text in (*listed.ids.values(), listed.name):
        if (found := directory.search(text)).evidence > Evidence.DOUBTFUL:
            is_namesake = listed.ids and found.evidence is Evidence.NAME and text == listed.name
            return Found() if is_namesake else found
    return Found(directory.members(listed.name), Evidence.NAME)
