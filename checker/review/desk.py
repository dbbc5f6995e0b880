"""The class as the page knows it, kept in step with the gradebook."""

import asyncio
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace

from checker.errors import UsageError
from checker.grading.book.gradebook import Gradebook
from checker.grading.book.results import ClassResults, ManualMark, StudentResult
from checker.review import marking
from checker.review.keys import key_of
from checker.review.marking import NO_MARK
from checker.review.mistakes import Group, groups_of


class Outdated(UsageError):
    """The page was drawn before a change that the instructor has not seen."""

    def __init__(self, message: str, seen: str = "") -> None:
        super().__init__(message)
        # What to send with the same mark, to save it all the same.
        self.seen = seen


class AllHaveTheirOwn(UsageError):
    """Saving would keep what was typed for nobody."""


@dataclass(frozen=True)
class _Reading:
    version: int
    # Changes with a regrade, and not with a mark or a comment.
    edition: str
    results: ClassResults


class Desk:
    """All methods run on the server's one event loop."""

    def __init__(self, book: Gradebook) -> None:
        self.book = book
        self.edition = ""
        self._saves = 0
        self._take(self._read())

    def groups(self, place: int) -> list[Group]:
        if place not in self._groups:
            self._groups[place] = groups_of([*self.students.values()], place)
        return self._groups[place]

    def group_of(self, student: str, place: int) -> Group:
        return next(group for group in self.groups(place) if student in group.students)

    def manual(self, student: str, place: int) -> ManualMark:
        return self.students[student].marks[place].manual or NO_MARK

    def given_to(self, group: Group, place: int) -> ManualMark:
        return marking.given_to(group.cause.key, (self.manual(s, place) for s in group.students))

    def state_of(self, group: Group, place: int) -> str:
        given = self.given_to(group, place)
        return key_of(group.students, given.points, given.comment)

    def mark_student(self, student: str, place: int, typed: ManualMark, seen: str) -> None:
        old = self.manual(student, place)
        if self.book.version != self._version:
            marks = self.book.result(student).marks
            question = self.scheme.items[place]
            if not (same := [mark for mark in marks if mark.item == question]):
                raise Outdated("A regrade has changed this question. Reload the page.")
            old = same[0].manual or NO_MARK
        new = marking.edited(old, typed)
        if seen != state_of_mark(old) and new != old:
            has = f"the mark {'none' if old.points is None else f'{old.points:g}'}"
            raise Outdated(
                f"This was changed elsewhere, and now has {has} and the comment “{old.comment}”. "
                "Save again to replace them.",
                state_of_mark(old),
            )
        self._save(place, {student: new})

    def mark_group(self, group: Group, place: int, typed: ManualMark, replaces_own: bool) -> None:
        olds = {student: self.manual(student, place) for student in group.students}
        news = {
            s: marking.shared(old, typed, group.cause.key, replaces_own) for s, old in olds.items()
        }
        given = marking.given_to(group.cause.key, news.values())
        if marking.lacks(given, typed):
            what = "mark" if given.points != typed.points else "comment"
            raise AllHaveTheirOwn(f"Everyone in this group has their own {what}.")
        self._save(place, {student: new for student, new in news.items() if new != olds[student]})

    def catch_up(self) -> None:
        if self.book.version != self._version:
            self._take(self._read())

    async def catch_up_in_background(self) -> None:
        if self.book.version != self._version:
            saves = self._saves
            reading = await asyncio.to_thread(self._read)
            if saves == self._saves:  # Or else it may lack a mark, and the next try will do.
                self._take(reading)

    def _save(self, place: int, marks: Mapping[str, ManualMark]) -> None:
        self._saves += 1
        alike = defaultdict(list)
        for student, mark in marks.items():
            alike[None if mark == NO_MARK else mark].append(student)
        for manual, students in alike.items():
            self.book.set_manual(students, self.scheme.items[place].name, manual)
            for student in students:
                self.students[student] = _with_manual(self.students[student], place, manual)

    def _read(self) -> _Reading:
        version, fingerprints = self.book.version, self.book.fingerprints()
        results = self.book.results()
        each = [(s.student, fingerprints.get(s.student), s.lateness) for s in results.students]
        return _Reading(version, key_of(results.scheme, each), results)

    def _take(self, reading: _Reading) -> None:
        self._version, self.edition = reading.version, reading.edition
        self.scheme, self.notes = reading.results.scheme, reading.results.notes
        self.students = {result.student: result for result in reading.results.students}
        self.student_by_key = {key_of(student): student for student in self.students}
        self.place_by_key = {key_of(item.name): n for n, item in enumerate(self.scheme.items)}
        self._groups: dict[int, list[Group]] = {}


def state_of_mark(mark: ManualMark) -> str:
    return key_of(None if mark.points is None else float(mark.points), mark.comment)


def _with_manual(result: StudentResult, place: int, manual: ManualMark | None) -> StudentResult:
    marks = list(result.marks)
    marks[place] = replace(marks[place], manual=manual)
    return replace(result, marks=marks)
