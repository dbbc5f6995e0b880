"""Groups the students of one question by what they did."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

from checker.grading.book.results import StudentResult
from checker.judging.verdict import Status, Verdict
from checker.review.keys import key_of

_EXCEPTION = re.compile(r"(?:^It raised |\): (?=\w+(?:Error|Exception)\b))(.*)", re.DOTALL)
_PLACE = re.compile(r" \((?:[^()]|\(\d+\))*\bline \d+.*", re.DOTALL)
_DECIMAL = re.compile(r"\d+\.\d+(?:e[-+]?\d+)?")


class Sort(IntEnum):
    """In the order of showing."""

    TO_MARK = 0
    MISTAKE = 1
    UNSHARED = 2
    NO_ANSWER = 3
    RIGHT = 4


@dataclass(frozen=True)
class Cause:
    sort: Sort
    title: str
    # What else must be equal, for two causes to be one.
    detail: str = ""
    # A slip that the course foresaw has its own group, even if only one student made it.
    is_foreseen: bool = False

    @property
    def key(self) -> str:
        return key_of(self.sort.name, self.detail or self.title)


@dataclass(frozen=True)
class Group:
    cause: Cause
    students: list[str]

    @property
    def can_be_marked_at_once(self) -> bool:
        return self.cause.sort is not Sort.UNSHARED and len(self.students) > 1


_UNSHARED = Cause(Sort.UNSHARED, "Mistakes that nobody shares")
_BY_STATUS = {
    Status.PASS: Cause(Sort.RIGHT, "Right"),
    Status.FOLLOW_THROUGH: Cause(Sort.RIGHT, "Right, given a mistake in another part"),
    Status.MANUAL: Cause(Sort.TO_MARK, "To be marked by hand"),
    Status.TIMEOUT: Cause(Sort.MISTAKE, "Out of time"),
    Status.UNREADABLE: Cause(Sort.NO_ANSWER, "The submission cannot be read"),
}


def groups_of(students: Sequence[StudentResult], place: int) -> list[Group]:
    """Of the question at that place. Marks and comments move nobody to another group."""
    members: dict[str, list[str]] = defaultdict(list)
    causes: dict[str, Cause] = {}
    for result in students:
        cause = cause_of(result, place)
        causes.setdefault(key := cause.key, cause)
        members[key].append(result.student)
    groups, alone = [], []
    for key, names in members.items():
        if causes[key].sort is Sort.MISTAKE and len(names) == 1 and not causes[key].is_foreseen:
            alone += names
        else:
            groups.append(Group(causes[key], names))
    groups += [Group(_UNSHARED, alone)] if alone else []
    return sorted(groups, key=lambda group: (group.cause.sort, -len(group.students)))


def cause_of(result: StudentResult, place: int) -> Cause:
    verdict = result.marks[place].verdict
    if not result.handed_in:
        return Cause(Sort.NO_ANSWER, "Nothing handed in")
    if verdict.status in _BY_STATUS:
        return _BY_STATUS[verdict.status]
    if verdict.status is Status.MISSING:
        return Cause(Sort.NO_ANSWER, verdict.summary or "No answer")
    if verdict.slip:
        return Cause(Sort.MISTAKE, verdict.hint or verdict.slip, f"slip {verdict.slip}", True)
    if verdict.diagnosis:
        title = verdict.finding or verdict.diagnosis
        return Cause(Sort.MISTAKE, title, f"{verdict.diagnosis} {verdict.finding}")
    return _exception(verdict) or _wrong_values(verdict)


def _exception(verdict: Verdict) -> Cause | None:
    for text in (*(difference.problem for difference in verdict.differences), verdict.summary):
        if raised := _EXCEPTION.search(text):
            return Cause(Sort.MISTAKE, _PLACE.sub("", raised[1]).rstrip("."))
    return None


def _wrong_values(verdict: Verdict) -> Cause:
    if not verdict.differences:
        return Cause(Sort.MISTAKE, verdict.summary)
    values = [
        "".join(_DECIMAL.sub(_rounded, difference.got or difference.problem).split())
        for difference in verdict.differences
    ]
    first = verdict.differences[0]
    title = f"{first.problem}: {' '.join(first.got.split())}" if first.got else first.problem
    return Cause(Sort.MISTAKE, title, ascii((verdict.case, values, verdict.right_outputs)))


def _rounded(number: re.Match[str]) -> str:
    """One formula, computed in two orders, differs in its last digits."""
    return f"{float(number[0]):.6g}"


def concerns_of(result: StudentResult) -> list[str]:
    """Why the instructor should look at this student, if at all."""
    stranded = [
        f"{mark.item.name} still has the mark or comment of a group that a regrade moved it out of."
        for place, mark in enumerate(result.marks)
        if mark.manual and (sources := {mark.manual.points_from, mark.manual.comment_from} - {""})
        if sources != {cause_of(result, place).key}
    ]
    return stranded + ((result.notes or ["No reason is given."]) if result.needs_attention else [])
