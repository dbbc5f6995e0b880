"""Decides who is in the class, when the gradebook has met some students before."""

from collections.abc import Mapping
from pathlib import Path

from checker.errors import UsageError
from checker.grading.book.gradebook import Gradebook
from checker.grading.book.records import Enrolment
from checker.grading.config.scheme import Scheme
from checker.grading.intake.identity import Origin
from checker.grading.intake.roll import Roll

_MAX_NAMED = 5


def refuse_another_assignment(
    book: Gradebook, scheme: Scheme, submissions: Mapping[str, str], out: Path
) -> None:
    """Its students and manual marks would be mixed with these."""
    if not (last := book.last_run()):
        return
    asked, asked_before = ({i.name for i in s.items if i.exercise} for s in (scheme, last.scheme))
    if asked & asked_before and scheme.title == last.scheme.title:
        return
    same_work = any(submissions.get(who) == its.submission for who, its in book.work().items())
    if not same_work and asked != asked_before:
        raise UsageError(
            f"{out} holds the marks of another assignment, '{last.scheme.title}'. "
            "Name a new folder with --out."
        )


def enrol(
    roll: Roll, source: Path, book: Gradebook
) -> tuple[dict[str, Enrolment], list[str], Origin]:
    """The class, notes on it and its origin. Those found in another place earlier stay in it."""
    here = str(source.resolve())
    enrolled = {
        h.student: Enrolment(
            h.student, here, bool(h.paths), h.identity, h.lateness, h.notes, h.needs_attention
        )
        for h in roll.hand_ins
    }
    ids = {pair for entry in enrolled.values() for pair in entry.identity.ids.items()}

    def stays(entry: Enrolment) -> bool:
        now = enrolled.get(entry.student)
        if entry.handed_in:
            return not (now and now.handed_in)
        # The key of someone absent may change once they hand in.
        return not now and ids.isdisjoint(entry.identity.ids.items())

    kept = {who: its for who, its in book.roll().items() if its.source != here and stays(its)}
    last = book.last_run()
    if not kept or not last:
        return enrolled, roll.notes, roll.origin
    named = ", ".join([*kept][:_MAX_NAMED]) + (", …" if len(kept) > _MAX_NAMED else "")
    note = f"{len(kept)} who are not in {source} keep their marks from an earlier run: {named}."
    everyone = sorted((enrolled | kept).items(), key=lambda pair: pair[0].casefold())
    origin = last.origin if roll.origin == Origin() else roll.origin
    return dict(everyone), [*roll.notes, note], origin
