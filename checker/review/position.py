"""Where the instructor stands in one question: the student, their group, and the ways on."""

from dataclasses import dataclass

from checker.grading.book.results import ManualMark, Mark, StudentResult
from checker.review.desk import Desk, state_of_mark
from checker.review.marking import lacks
from checker.review.mistakes import Cause, Group, cause_of

# A page lists only so many around the present one, and so is small whatever the class.
_STUDENTS_LISTED, _GROUPS_LISTED = 40, 30


@dataclass(frozen=True)
class Position:
    place: int
    result: StudentResult
    mark: Mark
    cause: Cause
    seen: str
    number: int
    group: Group
    given: ManualMark
    group_seen: str
    # Members who have something else than what the group was given.
    exceptions: list[str]
    groups: tuple[list[Group], list[Group], list[Group]]
    members: tuple[list[str], list[str], list[str]]
    # The student to whom each way leads, if it leads anywhere.
    ways: dict[str, str | None]
    awaiting: int


def position_of(desk: Desk, place: int, student: str | None) -> Position:
    """With no student, it is at the first who awaits marking, or else the first of all."""
    groups = desk.groups(place)
    order = [member for group in groups for member in group.students]
    awaits = {who for who in order if desk.students[who].marks[place].awaits_marking}
    student = student or next((who for who in order if who in awaits), order[0])
    number, group = order.index(student), desk.group_of(student, place)
    rank, given = groups.index(group), desk.given_to(group, place)
    onwards = order[number + 1 :] + order[:number]
    ways = {
        "previous": order[number - 1] if number else None,
        "next": next(iter(order[number + 1 :]), None),
        "previous_group": groups[rank - 1].students[0] if rank else None,
        "next_group": next((later.students[0] for later in groups[rank + 1 :]), None),
        "awaiting": next((who for who in onwards if who in awaits), None),
    }
    result = desk.students[student]
    return Position(
        place,
        result,
        result.marks[place],
        cause_of(result, place),
        state_of_mark(desk.manual(student, place)),
        number + 1,
        group,
        given,
        desk.state_of(group, place),
        [who for who in group.students if lacks(desk.manual(who, place), given)],
        _window(groups, rank, _GROUPS_LISTED),
        _window(group.students, group.students.index(student), _STUDENTS_LISTED),
        ways,
        len(awaits),
    )


def _window[Listed](
    items: list[Listed], middle: int, size: int
) -> tuple[list[Listed], list[Listed], list[Listed]]:
    """Those before, in and after the stretch that is listed."""
    start = middle - middle % size
    return items[:start], items[start : start + size], items[start + size :]
