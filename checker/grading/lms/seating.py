"""Finds the student whom an extension or a row of times is meant for."""

from checker.errors import did_you_mean
from checker.grading.intake.identity import LMS_ID
from checker.grading.lms.directory import Directory, Evidence
from checker.grading.lms.matching import Seat
from checker.grading.lms.people import Person


class Seating:
    def __init__(self, seats: list[Seat]) -> None:
        self._seats = {Person(s.identity.name, s.identity.ids, s.groups): s for s in seats}
        self._directory = Directory()
        # Without a roster, `ID_First_Last` is all that is known of a student.
        self._by_key = Directory()
        for person, seat in self._seats.items():
            self._directory.add(person, [seat.key, seat.identity.group])
            words = seat.key.split("_")
            if not person.ids:
                ids = [word for word in words if not word.isalpha()]
                stand_in = Person(" ".join(filter(str.isalpha, words)), {}, row=seat.key)
                self._by_key.add(stand_in, ids)
        self._keys = {seat.key: seat for seat in seats}

    def called(self, typed: str, may_lack_zeros: bool = False) -> list[Seat]:
        """By key, id, name or group."""
        known, by_key = self._directory, self._by_key
        if people := known.with_id(typed) or known.named(typed) or known.members(typed):
            return [self._seats[person] for person in people]
        if people := by_key.with_id(typed) or by_key.named(typed):
            return [self._keys[person.row] for person in people]
        return self._without_zeros(typed) if may_lack_zeros else []

    def listed(self, person: Person, may_lack_zeros: bool) -> list[Seat]:
        found = self._directory.find(person.ids, person.name)
        if found.people and found.evidence is not Evidence.ID_WITHOUT_ZEROS:
            return [self._seats[each] for each in found.people]
        typed = [value for kind, value in person.ids.items() if kind != LMS_ID]
        # Someone of that name who has other ids is a namesake.
        typed += [person.name] * (not person.ids or not self._directory.named(person.name))
        return next(filter(None, (self.called(text, may_lack_zeros) for text in typed)), [])

    def is_group(self, typed: str) -> bool:
        return bool(self._directory.members(typed))

    def hint(self, typed: str) -> str:
        near = " or ".join(seat.key for seat in self._without_zeros(typed))
        return f" Did you mean {near}?" if near else did_you_mean(typed, self._keys)

    def _without_zeros(self, typed: str) -> list[Seat]:
        seats = [self._seats[person] for person in self._directory.without_zeros(typed)]
        return seats or [self._keys[person.row] for person in self._by_key.without_zeros(typed)]


def share_work(seats: list[Seat]) -> bool:
    return len({seat.identity.group or seat.key for seat in seats}) == 1
