"""Gives each piece of work to its owners, and lists those who handed in nothing."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from checker.grading.intake.identity import (
    ANONYMOUS,
    BLACKBOARD,
    BRIGHTSPACE,
    CANVAS,
    LMS_ID,
    LOGIN,
    MOODLE,
    NUMBER,
    Identity,
)
from checker.grading.lms import canvas, moodle
from checker.grading.lms.directory import Directory, Evidence, Found, names_agree
from checker.grading.lms.people import Person
from checker.grading.lms.work import Work

_GROUP_NAME = re.compile(r"\b(group|team|gruppe|groupe|grupo|[ée]quipe|equipo)(\b|\d)", re.I)
_UNKNOWN_MEMBERS = (
    "This looks like a group's work, but its members are unknown. "
    "Give a roster with a Group column, so that each gets the mark."
)


@dataclass
class Seat:
    """One student of the class. They have no `work` if they handed in nothing."""

    key: str
    identity: Identity
    work: Work | None = None
    groups: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)


@dataclass
class _Claim:
    work: Work
    found: Found
    is_group: bool = False


def seat_class(works: list[Work], directory: Directory, lms: str, notes: list[str]) -> list[Seat]:
    """What names other students goes into the class's `notes`."""
    claims = [_claim(work, directory) for work in works]
    if lms == CANVAS and any(ANONYMOUS in c.work.latest.ids and not c.found.people for c in claims):
        if directory.people:
            notes.append("The download is anonymous, so it cannot be matched to the class list.")
        return [_unmatched(work, is_doubtful=False) for work in works]
    rivals: dict[Person, list[_Claim]] = {}
    for claim in claims:
        for person in claim.found.people if claim.is_group or claim.found.person else ():
            rivals.setdefault(person, []).append(claim)
    owners = {person: best for person, each in rivals.items() if (best := _strongest(each))}
    seats = [
        _seat(claim, person, lms)
        for claim in claims
        for person in claim.found.people
        if owners.get(person) is claim
    ]
    seated = {id(seat.work) for seat in seats}
    strays = [claim for claim in claims if id(claim.work) not in seated]
    for claim in strays:
        seats.append(seat := _unmatched(claim.work, is_doubtful=bool(directory.people)))
        if directory.people:
            seat.flags.append("This work could not be matched to one student of the class list.")
            notes.append(_why_unmatched(claim, rivals))
    if strays and lms == BRIGHTSPACE and directory.people and not directory.people[0].name:
        notes.append("Brightspace's download is matched by name: export the gradebook with names.")
    is_unsure = bool(strays) or any(_UNKNOWN_MEMBERS in seat.flags for seat in seats)
    kind = _usual_kind(seats)
    for person in directory.people:
        if person not in owners:
            identity = Identity(person.name, person.ids, "", person.row, "", is_unsure)
            seats.append(Seat(_key(person, lms, kind), identity, None, person.groups))
    return [*_with_unique_keys(seats)]


def _claim(work: Work, directory: Directory) -> _Claim:
    piece = work.latest
    if not work.lms:
        found = directory.search(work.key)
        if found.evidence < Evidence.NAME and (members := directory.members(work.key)):
            return _Claim(work, Found(members, Evidence.NAME), is_group=True)
        return _Claim(work, found)
    found = directory.find(piece.ids, piece.name)
    members = directory.members(piece.name) or directory.members(piece.key)
    # Canvas names one member, whom a roster that is out of date may have in another group.
    is_outdated = work.lms == CANVAS and found.person and found.person not in members
    # Elsewhere a group's number may equal a student's, so its name comes first.
    if members and not is_outdated:
        return _Claim(work, Found(members, Evidence.ID), is_group=True)
    if not found.people and work.lms == BRIGHTSPACE:
        # Some sites put the username before the name.
        found = directory.search(piece.name)
        if found.evidence < Evidence.ID or any(LMS_ID in p.ids for p in found.people):
            found = Found()
    may_be_group = work.lms in (MOODLE, BRIGHTSPACE) and not _is_blind(work)
    if may_be_group and found.person and not names_agree(piece.name, found.person.name):
        found = Found()
    return _Claim(work, found)


def _is_blind(work: Work) -> bool:
    return work.latest.name.casefold().startswith(("participant", "teilnehmer"))


def _strongest(claims: list[_Claim]) -> _Claim | None:
    """Two files that both bear a student's id or name may be either's latest work."""
    best, *others = sorted(claims, key=lambda claim: claim.found.evidence, reverse=True)
    return None if others and others[0].found.evidence == best.found.evidence else best


def _seat(claim: _Claim, person: Person, lms: str) -> Seat:
    work, piece = claim.work, claim.work.latest
    identity = Identity(person.name or piece.name, piece.ids | person.ids, row=person.row)
    if claim.is_group:
        # Moodle reads the number of a group assignment's feedback as the group's, as it wrote it.
        identity = Identity(person.name, person.ids, work.key, person.row, piece.return_as)
        return Seat(_key(person, lms, NUMBER), identity, work, person.groups)
    # Older Moodles repeat a group's work for each member, as `GROUP-NAME`.
    group = next((g for g in person.groups if lms == MOODLE and piece.name.startswith(f"{g}-")), "")
    seat = Seat(work.key, replace(identity, group=group, return_as=piece.return_as), work)
    seat.groups = person.groups
    if work.lms == CANVAS and not names_agree(piece.name, person.name):
        seat.flags.append(_UNKNOWN_MEMBERS)
    if claim.found.evidence is Evidence.DOUBTFUL:
        seat.flags.append("The id in this work's name is on the class list under another name.")
    return seat


def _unmatched(work: Work, is_doubtful: bool) -> Seat:
    """Without a class list to doubt it, the download's word is taken."""
    piece = work.latest
    seat = Seat(work.key, Identity(piece.name, piece.ids, return_as=piece.return_as), work)
    if _looks_like_a_group(work):
        seat.flags.append(_UNKNOWN_MEMBERS)
        is_doubtful = True
    # The id may be a group's, and must not bring its mark to a student who has the same.
    if is_doubtful and work.lms in (MOODLE, BLACKBOARD):
        seat.identity = Identity(piece.name, return_as=piece.return_as)
    return seat


def _looks_like_a_group(work: Work) -> bool:
    piece = work.latest
    if work.lms == CANVAS:
        return bool(re.match(r"group|team", piece.name))
    if work.lms == BLACKBOARD:
        return piece.name == work.key  # Its receipt gives no username.
    if work.lms == MOODLE and piece.path.name.endswith("_"):
        return False  # Older versions repeat the work for each member.
    return bool(work.lms and _GROUP_NAME.search(piece.name))


def _why_unmatched(claim: _Claim, rivals: dict[Person, list[_Claim]]) -> str:
    people, file = claim.found.people, claim.work.latest.path.name
    if not people:
        return f"{file} matches no one on the class list."
    if len(people) > 1 and not claim.is_group:
        return (
            f"{file} could be the work of {' or '.join(person.label for person in people[:5])}, "
            "and is given to neither."
            + " A roster with an `LMS ID` column settles it."
            * bool(claim.work.lms)
        )
    others = [rival.work.latest.path.name for rival in rivals[people[0]] if rival is not claim]
    return f"{file} matches {people[0].label}, but so does {others[0]}. Remove or rename one."


def _usual_kind(seats: list[Seat]) -> str:
    """The kind of id by which this class names its files."""
    kinds = Counter(k for seat in seats for k, v in seat.identity.ids.items() if v == seat.key)
    return max(kinds, key=kinds.__getitem__, default=NUMBER)


def _key(person: Person, lms: str, kind: str) -> str:
    """The key that this person's own work would have, as far as the class list tells."""
    if lms == CANVAS and LMS_ID in person.ids:
        return canvas.key_of(person.name, person.ids[LMS_ID])
    if lms in (MOODLE, BRIGHTSPACE) and LMS_ID in person.ids:
        return moodle.key_of(person.name or "Participant", person.ids[LMS_ID])
    preferred = person.ids.get(LOGIN if lms == BLACKBOARD else kind)
    some_id = preferred or next(iter(person.ids.values()), "")
    if lms in ("", BLACKBOARD):
        return some_id or person.name
    return "_".join(filter(None, [person.name, some_id]))


def _with_unique_keys(seats: list[Seat]) -> Iterator[Seat]:
    """Work keeps the key that the download gave it, and the class list gives way."""
    taken = set()
    for seat in sorted(seats, key=lambda s: (not s.work or s.key != s.work.key, not s.work)):
        while seat.key in taken:
            seat.key += " (listed)" if not seat.work or seat.work.lms else " (loose)"
        taken.add(seat.key)
        yield seat
