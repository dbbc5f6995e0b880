"""Credit for a part that fails only because it calls the student's own wrong earlier part."""

from collections.abc import Sequence
from contextlib import suppress

from checker.judging.verdict import Status, Verdict
from checker.running.limits import Stopped
from checker.running.requests import Loan, Question
from checker.running.stand_ins import StandIns
from checker.running.student import StudentCode

_ATTEMPTED_IN_VAIN = (Status.WRONG, Status.ERROR, Status.TIMEOUT)


def with_follow_through(
    code: StudentCode, questions: Sequence[Question], sealed: Sequence[Verdict], stand_ins: StandIns
) -> list[Verdict]:
    """The `sealed` verdicts are final but for this credit, of which only pass or fail is told."""
    failed = [
        question
        for question, verdict in zip(questions, sealed, strict=True)
        if verdict.status in _ATTEMPTED_IN_VAIN and question.name in code.defined
    ]
    dependent = [q for n, q in enumerate(failed) if _may_call(code, q, _lendable(failed[:n]))]
    verdicts = {verdict.part: verdict for verdict in sealed}
    if not dependent:
        return [*sealed]
    judges = [question.judge for question in _lendable(questions)]
    with code.afresh() as fresh:
        # In order, so that no part is judged in a process that has had its right answers.
        for question in dependent:
            earlier = _lendable(failed[: failed.index(question)])
            wrong = [q for q in earlier if verdicts[q.name].status in _ATTEMPTED_IN_VAIN]
            with suppress(Stopped), stand_ins.lease(judges, code.limits) as stand_in:
                seconds = question.seconds(code.limits)
                stand_in.begin(seconds)
                loan = Loan(wrong, stand_in.relay)
                answers, stopped = fresh.call(question.calls, seconds, loan)
                if stopped:
                    raise stopped
                if loan.used and all(each.is_right for each in question.judge.attempts(answers)):
                    verdicts[question.name] = _credited(question, wrong)
    return list(verdicts.values())


def _lendable(questions: Sequence[Question]) -> list[Question]:
    """A handout has no solutions."""
    return [question for question in questions if question.judge.part.solve]


def _may_call(code: StudentCode, question: Question, earlier: Sequence[Question]) -> bool:
    """Tried where the notebook is loaded already, with nothing behind the proxies."""
    if not earlier or not code.program.may_call_any(q.name for q in earlier):
        return False
    if question.name in code.stopped_parts:
        return True
    loan = Loan(earlier)
    _, stopped = code.call(question.calls, question.seconds(code.limits), loan)
    return bool(loan.used or stopped)


def _credited(question: Question, replaced: Sequence[Question]) -> Verdict:
    return question.judge.verdict(
        Status.FOLLOW_THROUGH,
        f"It passes when what failed earlier ({', '.join(q.name for q in replaced)}) is put right, "
        "so the mistake costs marks only once.",
    )
