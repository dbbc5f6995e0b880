"""Finds who handed in what and when, from a download and the instructor's tables."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from checker.errors import UsageError
from checker.grading.config.assignment import Assignment
from checker.grading.config.deadline import Lateness
from checker.grading.config.sheets import Sheets
from checker.grading.intake.archives import Refusal
from checker.grading.intake.folders import read_folder
from checker.grading.intake.identity import MOODLE, Identity, Origin
from checker.grading.lms.attempts import Choice, choose, lay_out
from checker.grading.lms.class_list import class_list
from checker.grading.lms.downloads import open_download, works_of
from checker.grading.lms.exports import export_of
from checker.grading.lms.matching import Seat, seat_class
from checker.grading.lms.people import read_sheet
from checker.grading.lms.timing import Timing, time_class
from checker.grading.lms.work import Attempt, Piece, Work


@dataclass(frozen=True)
class HandIn:
    student: str
    # Empty for a student on the roster who handed in nothing.
    paths: list[Path]
    identity: Identity = field(default_factory=Identity)
    lateness: Lateness = field(default_factory=Lateness)
    notes: list[str] = field(default_factory=list)
    needs_attention: bool = False


@dataclass
class Roll:
    hand_ins: list[HandIn] = field(default_factory=list)
    # Scripts in the class's own folder, by module name: ones that answer nothing, and the rest.
    helpers: dict[str, Path] = field(default_factory=dict)
    classmates: set[str] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)
    origin: Origin = field(default_factory=Origin)


def call_roll(
    source: Path, assignment: Assignment, sheets: Sheets, own_files: Sequence[Path], spare: Path
) -> Roll:
    """`own_files` are the grader's, if they lie in the folder. Files are unpacked in `spare`."""
    sheets, deadline = assignment.sheets.overridden_by(sheets), assignment.deadline
    _check(sheets, assignment)
    gradebook, roster, times = (
        read_sheet(path) if path else None
        for path in (sheets.gradebook, sheets.roster, sheets.times)
    )
    download = open_download(source, [*own_files, *sheets.paths], spare, sheets.is_plain)
    folder = read_folder(download.plain, download.beside, assignment.part_names)
    works = works_of(download, deadline.zone if deadline else None)
    works += [_plain_work(name, paths, download.lms) for name, paths in folder.students.items()]
    if not works:
        raise UsageError(f"There are no submissions in {source}.")
    _flag_refusals(works, download.refusals)

    notes = [*(refusal.sentence for refusal in download.refusals), *folder.notes]
    directory = class_list(gradebook, roster, download.lms, notes)
    title = works[0].latest.assignment
    export = export_of(gradebook, assignment.scheme, sheets, title) if gradebook else None
    seats = seat_class(works, directory, download.lms, notes)
    worksheet = next((s for s in (gradebook, roster) if s and s.lms == MOODLE), None)
    timing = time_class(seats, deadline, times or worksheet, download.lms, notes)
    if times and not deadline:
        notes.append(f"{times.table.name} is unused, because {assignment.path.name} has no `due:`.")

    desk = _Desk(timing, assignment.part_names, spare)
    hand_ins = [*map(desk.hand_in, sorted(seats, key=lambda seat: (seat.key.casefold(), seat.key)))]
    origin = Origin(download.lms, export, sheets.column or "")
    return Roll(hand_ins, folder.helpers, folder.classmates, notes, origin)


def _check(sheets: Sheets, assignment: Assignment) -> None:
    names = {path.resolve().name for path in sheets.paths}
    data = {path.resolve() for path in assignment.data.values() if path.name in names}
    if shared := next((path for path in sheets.paths if path.resolve() in data), None):
        raise UsageError(f"{shared} is among the assignment's `data`, which students can read.")


def _plain_work(name: str, paths: list[Path], lms: str) -> Work:
    flags = [f"This is not named as {lms} names its files."] if lms else []
    return Work(name, [Attempt([Piece(path, name, "", {}) for path in paths])], "", flags)


def _flag_refusals(works: list[Work], refusals: list[Refusal]) -> None:
    owners = {p.path: work for work in works for each in work.attempts for p in each.pieces}
    for refusal in refusals:
        places = [refusal.target, *refusal.target.parents] if refusal.target else []
        if work := next((owners[place] for place in places if place in owners), None):
            work.flags.append(refusal.sentence)


class _Desk:
    """Turns each student's work into the files that are graded."""

    def __init__(self, timing: Timing, parts: Sequence[str], spare: Path) -> None:
        self._timing = timing
        self._parts = parts
        self._spare = spare
        # Members of a group share one folder.
        self._folders: dict[tuple[object, ...], Path] = {}

    def hand_in(self, seat: Seat) -> HandIn:
        if not (work := seat.work):
            doubt = "Work that matched no one may be this student's."
            is_unsure = seat.identity.may_have_handed_in
            return HandIn(seat.key, [], seat.identity, Lateness(), [doubt] * is_unsure, is_unsure)
        if work.lms:
            cost = partial(self._timing.cost, seat=seat)
            is_barred = partial(self._timing.is_barred, seat=seat)
            choice = choose(work.attempts, self._parts, cost, is_barred)
            paths = [self._folder(work, choice.files)]
        else:
            choice = Choice(work.attempts[0])
            paths = [piece.path for piece in choice.attempt.pieces]
        lateness, doubt = self._timing.lateness(choice.attempt, seat)
        flags = [*work.flags, *seat.flags, *filter(None, [doubt])]
        needs_attention = choice.needs_attention or bool(flags)
        return HandIn(
            seat.key, paths, seat.identity, lateness, choice.notes + flags, needs_attention
        )

    def _folder(self, work: Work, files: dict[str, Path]) -> Path:
        key = (work.key, *files.values())
        if key not in self._folders:
            self._folders[key] = self._spare / "work" / str(len(self._folders)) / "files"
            lay_out(files, self._folders[key])
        return self._folders[key]
