"""Puts verdicts, points, ranks, manual marks and lateness together into a class's results."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from checker.grading.book.records import Enrolment, Run, Work
from checker.grading.book.results import ClassResults, ManualMark, Mark, StudentResult
from checker.grading.config.scheme import Item, Kind, Scheme
from checker.grading.contests import Standing, standings
from checker.judging.verdict import Status, Verdict
from checker.running.advice import Advice

_NO_WORK = Work("", "", [], False, Advice(), {})


@dataclass(frozen=True)
class ByHand:
    """A manual mark, and the hash of the submission that it was given for."""

    mark: ManualMark
    submission: str


def tally(
    run: Run,
    roll: Mapping[str, Enrolment],
    work: Mapping[str, Work],
    by_hand: Mapping[tuple[str, str], ByHand],
) -> ClassResults:
    work = {who: work.get(who, _NO_WORK) if roll[who].handed_in else _NO_WORK for who in roll}
    boards = _leaderboards(run.scheme, work, by_hand)
    prizes = {(s.student, name): s.verdict for name, board in boards.items() for s in board}

    def result(entry: Enrolment) -> StudentResult:
        who, marks = entry.student, []
        doubts: list[str] = []
        for item in run.scheme.items:
            verdict = prizes.get((who, item.contest)) if item.kind is Kind.PRIZE else None
            hand = by_hand.get((who, item.name))
            verdict = verdict or _verdict(item, work[who], entry.handed_in)
            marks.append(Mark(item, verdict, hand.mark if hand else None))
            doubts += _doubts(item, entry, work[who], hand)
        return StudentResult(
            who,
            work[who].file,
            marks,
            doubts + entry.notes + work[who].notes,
            bool(doubts) or entry.needs_attention or work[who].needs_attention,
            work[who].advice,
            entry.identity,
            entry.lateness,
            entry.handed_in,
        )

    students = [*map(result, roll.values())]
    return ClassResults(run.scheme, run.sandbox, students, run.notes, run.origin, boards, run.moves)


def _verdict(item: Item, work: Work, handed_in: bool) -> Verdict:
    if item.name in work.judged:
        return work.judged[item.name].outcome
    summary = "It has not been graded." if handed_in else "Nothing was handed in."
    return Verdict(item.exercise, item.name, Status.MISSING, summary)


def _doubts(item: Item, entry: Enrolment, work: Work, hand: ByHand | None) -> Iterator[str]:
    if entry.handed_in and item.name not in work.judged:
        yield f"{item.name} is not graded yet: grade {entry.source} again."
    if hand and hand.mark.points is not None:
        if hand.submission != work.submission:
            yield f"The manual mark for {item.name} was given before the submission changed."
        if hand.mark.points > item.points + 1e-9:
            yield f"The manual mark for {item.name} is more than the question is now worth."


def _leaderboards(
    scheme: Scheme, work: Mapping[str, Work], by_hand: Mapping[tuple[str, str], ByHand]
) -> dict[str, list[Standing]]:
    if not (contests := {item.contest: item for item in scheme.items if item.contest}):
        return {}

    def has_passed(who: str, item: Item) -> bool:
        hand = by_hand.get((who, item.name))
        mark = Mark(item, _verdict(item, work[who], True), hand.mark if hand else None)
        if mark.is_by_hand:
            return mark.points >= item.points - 1e-9
        return mark.status in (Status.PASS, Status.FOLLOW_THROUGH)

    parts = scheme.of_kind(Kind.PART)
    passed = {who: {item.name for item in parts if has_passed(who, item)} for who in work}
    boards = {}
    for name, item in contests.items():
        judged = {who: its.judged.get(item.name) for who, its in work.items()}
        entries = {who: its.entry for who, its in judged.items() if its and its.entry}
        boards[name] = standings(entries, passed)
    return boards
