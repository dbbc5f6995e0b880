"""Tells whose marks a regrade has moved, and why."""

from collections.abc import Iterator, Mapping

from checker.grading.book.records import Reported, ReportedMark, Work
from checker.grading.book.results import ClassResults, Move, StudentResult
from checker.grading.config.scheme import total_of

_CAUSES = {
    "submission": "the submission changed",
    "exercise": "the exercise changed",
    "seed": "the seed changed",
    "settings": "the limits, data or software changed",
}


def as_reported(results: ClassResults, work: Mapping[str, Work]) -> dict[str, Reported]:
    def of(result: StudentResult) -> Reported:
        is_graded = result.handed_in and result.student in work
        judged = work[result.student].judged if is_graded else {}
        marks = {
            mark.item.name: ReportedMark(
                mark.automatic_points,
                mark.item.points,
                judged[mark.item.name].basis if mark.item.name in judged else None,
            )
            for mark in result.marks
        }
        return Reported(marks, result.lateness.share)

    return {result.student: of(result) for result in results.students}


def moves_between(
    before: Mapping[str, Reported], after: Mapping[str, Reported], results: ClassResults
) -> list[Move]:
    """Manual marks count on both sides, since a regrade does not move them."""
    if not before:
        return []
    moves = []
    for result in results.students:
        if (old := before.get(result.student)) is None:
            moves.append(Move(result.student, None, result.total, ["new in this run"]))
            continue
        by_hand = {mark.item.name: mark.points for mark in result.marks if mark.is_by_hand}
        if reasons := list(_reasons(old, after[result.student], by_hand)):
            moves.append(Move(result.student, _total(old, by_hand), result.total, reasons))
    gone = (student for student in before if student not in after)
    return moves + [Move(s, _total(before[s], {}), None, ["no longer handed in"]) for s in gone]


def _total(reported: Reported, by_hand: Mapping[str, float]) -> float:
    earned = total_of(by_hand.get(name, mark.points) for name, mark in reported.marks.items())
    return total_of([earned * (1 - reported.deducted)])


def _reasons(old: Reported, new: Reported, by_hand: Mapping[str, float]) -> Iterator[str]:
    for name in old.marks | new.marks:
        was, now = old.marks.get(name), new.marks.get(name)
        first, second = (by_hand.get(name, mark.points) if mark else 0 for mark in (was, now))
        if first != second:
            yield f"{name} {first:.4g} → {second:.4g}: {_cause(was, now)}"
    if old.deducted != new.deducted:
        yield f"the late penalty went from {old.deducted:.1%} to {new.deducted:.1%}"


def _cause(was: ReportedMark | None, now: ReportedMark | None) -> str:
    if was is None or now is None:
        return "it was added" if now else "it was removed"
    causes = ["its points changed"] * (was.possible != now.possible)
    if was.basis and now.basis:
        causes += [
            cause
            for name, cause in _CAUSES.items()
            if getattr(was.basis, name) != getattr(now.basis, name)
        ]
    elif was.basis or now.basis:
        causes.append(_CAUSES["submission"])
    return " and ".join(causes) or "its weights, a rank or another part changed"
