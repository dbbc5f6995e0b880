"""When a submission came and was due, from Gradescope's submission_metadata.json."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Annotated

import msgspec

from checker.grading.config.deadline import Deadline, Lateness

Moment = Annotated[datetime, msgspec.Meta(tz=True)]


class _Window(msgspec.Struct):
    due_date: Moment
    late_due_date: Moment | None = None


class _User(msgspec.Struct):
    # The dates of this student's own section or extension.
    assignment: _Window | None = None


class _Metadata(msgspec.Struct):
    created_at: Moment
    assignment: _Window
    users: list[_User] = []


@dataclass(frozen=True)
class Dates:
    """A group has the latest of its members' dates."""

    handed_in: datetime
    due: datetime
    closing: datetime


def read_dates(path: Path) -> Dates | None:
    try:
        metadata = msgspec.json.decode(path.read_bytes(), type=_Metadata)
    except (OSError, msgspec.DecodeError) as error:
        print(f"{path.name} gives no dates: {error}")
        return None
    own = [user.assignment or metadata.assignment for user in metadata.users]
    windows = own or [metadata.assignment]
    due = max(window.due_date for window in windows)
    closing = max([due, *(window.late_due_date or due for window in windows)])
    # As in grading.yml, 23:59 stands for the whole of that minute.
    if (due.minute, due.second) == (59, 0):
        due = due.replace(second=59, microsecond=999_999)
    return Dates(metadata.created_at, due, closing)


def lateness_of(dates: Dates | None, deadline: Deadline | None) -> Lateness:
    """Gradescope's due date decides, since students see that one. grading.yml has the penalty."""
    if deadline is None:
        return Lateness()
    if dates is None:
        return Lateness(0.0, "Gradescope gave no dates, so nothing is deducted for lateness.")
    return deadline.lateness(dates.handed_in, dates.due)
