"""What the page's script asks for: saving marks, and whether anything has changed."""

from abc import abstractmethod
from dataclasses import dataclass

import msgspec

from checker.errors import UsageError
from checker.grading.book.results import ManualMark
from checker.review.desk import AllHaveTheirOwn, Outdated, state_of_mark
from checker.review.marking import lacks, read_mark
from checker.review.site import Handler


@dataclass(frozen=True)
class Form:
    points: str
    comment: str
    # What the box, or the group, was like when the instructor last saw it.
    seen: str
    replaces_own: bool = False


class Save(Handler):
    def post(self, question: str, student: str) -> None:
        try:
            form = msgspec.json.decode(self.request.body, type=Form)
            self.write(self.save(question, student, form))
        except Outdated as error:
            self.set_status(409)
            self.write({"message": str(error), "seen": error.seen})
        except (UsageError, msgspec.DecodeError, UnicodeError) as error:
            self.set_status(400)
            self.write({"message": str(error), "can_replace": isinstance(error, AllHaveTheirOwn)})

    @abstractmethod
    def save(self, question: str, student: str, form: Form) -> dict[str, str]: ...

    def accept(self, form: Form, place: int) -> ManualMark:
        typed = read_mark(form.points, form.comment, self.desk.scheme.items[place].points)
        self.site.reports.fall_behind()
        return typed


class SaveStudent(Save):
    def save(self, question: str, student: str, form: Form) -> dict[str, str]:
        place, student = self.place(question), self.student(student)
        self.desk.mark_student(student, place, self.accept(form, place), form.seen)
        return {"message": "Saved.", "seen": state_of_mark(self.desk.manual(student, place))}


class SaveGroup(Save):
    def save(self, question: str, student: str, form: Form) -> dict[str, str]:
        self.desk.catch_up()
        place = self.place(question)
        group, typed = self.desk.group_of(self.student(student), place), self.accept(form, place)
        if form.seen != self.desk.state_of(group, place) or not group.can_be_marked_at_once:
            raise Outdated("This group has changed. Reload to see it; what you typed is kept.")
        self.desk.mark_group(group, place, typed, form.replaces_own)
        kept = sum(lacks(self.desk.manual(member, place), typed) for member in group.students)
        message = f"Saved for {len(group.students) - kept:,} of {len(group.students):,}."
        if typed == ManualMark(None):
            message = "Cleared what the group was given."
        return {"message": message, "seen": self.desk.state_of(group, place)}


class State(Handler):
    def get(self) -> None:
        reports, search = self.site.reports, self.site.search
        self.write(
            {
                "edition": self.desk.edition,
                "reports_are_behind": reports.are_behind,
                "reports_error": reports.error,
                "is_searching": search.findings is None and not search.error,
            }
        )
