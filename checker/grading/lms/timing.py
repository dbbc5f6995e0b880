"""Finds when each student handed in and was due, and says what that costs."""

from dataclasses import dataclass, field
from datetime import datetime

from checker.errors import UsageError
from checker.grading.config.deadline import Deadline, Lateness
from checker.grading.config.moments import is_unclear, shown
from checker.grading.intake.identity import CANVAS, MOODLE
from checker.grading.lms.matching import Seat
from checker.grading.lms.people import Sheet
from checker.grading.lms.seating import Seating, share_work
from checker.grading.lms.times import enter_times
from checker.grading.lms.work import Attempt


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
        due, time, doubt = self._due(seat, deadline), deadline.placed(attempt.time), ""
        if not attempt.time.tzinfo and is_unclear(time):
            time, later = sorted((time, time.replace(fold=1)), key=datetime.timestamp)
            if deadline.share(time, due) != deadline.share(later, due):
                doubt = "The clocks changed at that time. The kinder reading counts."
        what = f"the extension to {shown(due)}" if seat.key in self.extended else "the due time"
        lateness = deadline.lateness(time, due, what)
        if lateness.note and not lateness.share:
            return Lateness(), lateness.note
        if not lateness.share and deadline.delay(time, deadline.due):
            return Lateness(0.0, f"Handed in within {what}."), doubt
        return lateness, doubt

    def _due(self, seat: Seat, deadline: Deadline) -> datetime:
        return self.extended.get(seat.key, deadline.due)


def time_class(
    seats: list[Seat], deadline: Deadline | None, sheet: Sheet | None, lms: str, notes: list[str]
) -> Timing:
    """Sets the time of each last attempt that `sheet` has one for."""
    if not deadline:
        return Timing(None)
    seating = Seating(seats if sheet or deadline.extensions else [])
    if sheet:
        enter_times(sheet, deadline, seating, notes)
    extended: dict[str, datetime] = {}
    for typed, due in deadline.extensions.items():
        if not (found := seating.called(typed)):
            notes.append(
                f"The extension for '{typed}' matches no student, and is unused."
                + seating.hint(typed)
            )
        elif not share_work(found) and not seating.is_group(typed):
            raise UsageError(
                f"The extension for '{typed}' could be for "
                f"{' or '.join(seat.key for seat in found[:5])}. Write one of those."
            )
        extended |= {seat.key: max(due, extended.get(seat.key, due)) for seat in found}
    times = [each.time for s in seats if s.work for each in s.work.attempts if each.time]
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
    return Timing(deadline, extended, bool(times))
