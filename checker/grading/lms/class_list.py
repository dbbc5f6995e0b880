"""Joins the roster and the exported gradebook into one list of the class."""

from collections import Counter

from checker.grading.intake.identity import LMS_ID
from checker.grading.lms.directory import Directory
from checker.grading.lms.people import Person, Sheet


def class_list(
    gradebook: Sheet | None, roster: Sheet | None, lms: str, notes: list[str]
) -> Directory:
    """`lms` is the download's. Each person of the gradebook gets the key of their row."""
    for sheet in (gradebook, roster):
        if sheet and sheet.lms and lms not in ("", sheet.lms):
            for named, _ in sheet.people:
                named.ids.pop(LMS_ID, None)
    people = _distinct(gradebook, may_repeat=False) if gradebook else []
    for graded in people:
        graded.row = _key(graded)
    if not roster:
        return Directory(people)
    in_gradebook = Directory(people)
    found = {p: in_gradebook.find(p.ids, p.name) for p in _distinct(roster, may_repeat=True)}
    claims = Counter(each.person for each in found.values())
    for listed, each in found.items():
        if (person := each.person) and claims[person] == 1:
            # A roster's `ID` may be the LMS's own, which the gradebook has under its right kind.
            known = {*person.ids.values()}
            person.ids |= {
                k: v for k, v in listed.ids.items() if k not in person.ids and v not in known
            }
            person.name = person.name or listed.name
            person.groups += listed.groups
        elif each.people:
            notes.append(
                f"{listed.label} in {roster.table.name} cannot be told apart from a namesake in "
                "the gradebook. Give the roster a column of ids that the gradebook has too."
            )
        else:
            people.append(listed)
    return Directory(people)


def _key(person: Person) -> str:
    return next(iter(person.ids.values()), person.name)


def _distinct(sheet: Sheet, may_repeat: bool) -> list[Person]:
    """A roster may list a student once for each section or group."""
    seen: dict[str, tuple[Person, int]] = {}
    for person, row in sheet.people:
        first, line = seen.setdefault(_key(person).casefold(), (person, row.line))
        if first is person:
            continue
        if not (may_repeat and person.ids and (first.name, first.ids) == (person.name, person.ids)):
            advice = "" if person.ids else " Add a column of ids."
            raise sheet.table.mistake(row.line, f"{_key(person)} is on line {line} too.{advice}")
        first.groups += person.groups
    return [person for person, _ in seen.values()]
