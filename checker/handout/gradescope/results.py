"""One student's marks as Gradescope's results.json.

Students resubmit freely. So whatever their code says after it has seen a graded case, and whatever
a case or a hidden label could be worked out from, is held back until grades are published.
"""

from typing import Any

from checker.grading.book.results import ClassResults, Mark, StudentResult
from checker.grading.config.scheme import Item, Kind, Scheme, total_of
from checker.grading.contests import Standing
from checker.judging.verdict import Status
from checker.reports.escaping import visible
from checker.reports.numbers import points

_AS_TEXT = {"output_format": "text", "test_output_format": "text", "test_name_format": "text"}
_OUR_FAULT = (
    "NOT GRADED. The autograder did not finish, so this 0 is not a mark. Your submission is kept. "
    "Please tell your instructor, who can see the cause in the autograder's output, and regrade."
)
NOT_GRADED = {
    "score": 0,
    "output": _OUR_FAULT,
    **_AS_TEXT,
    "stdout_visibility": "hidden",
    "tests": [{"name": "Not graded", "status": "failed", "output": _OUR_FAULT}],
}

_OF_A_PART = {
    Status.PASS: "Right.",
    Status.PARTIAL: "Partly right.",
    Status.WRONG: "It gives a wrong answer.",
    Status.ERROR: "It raises an error, runs out of memory, or could not be defined.",
    Status.TIMEOUT: "It runs out of time.",
}
_OF_AN_ENTRY = {
    Status.PASS: "Your predictions were read, and are accurate enough to count.",
    Status.WRONG: "Your predictions were read, but are not accurate enough to count.",
}
_SEE_MORE = "`check` in your notebook says more. The failing case is shown with the grades."


def autograded_points(scheme: Scheme) -> float:
    """Full marks, without the bonus and the questions of Gradescope's own rubric."""
    return total_of(_worth(item) for item in scheme.items)


def results_of(graded: ClassResults, result: StudentResult, is_closed: bool) -> dict[str, Any]:
    """`graded` is a class of one. Only when it `is_closed` is its accuracy in a contest shown."""
    boards = {name: board[0] for name, board in graded.leaderboards.items() if board}
    earned = total_of(map(_score, result.marks))
    total = total_of([earned * (1 - result.lateness.share)])
    tests = [_test(number, mark) for number, mark in enumerate(result.marks, start=1)]
    if details := "\n\n".join(filter(None, (_details(mark, boards) for mark in result.marks))):
        tests.append(
            {
                "name": "In detail",
                "number": str(len(tests) + 1),
                "score": 0,
                "max_score": 0,
                "output": visible(details),
                "visibility": "after_published",
            }
        )
    document = {
        "score": total,
        "output": visible(_summary(graded.scheme, result, earned, total)),
        **_AS_TEXT,
        "stdout_visibility": "hidden",
        "tests": tests,
    }
    if is_closed and boards:
        document["leaderboard"] = [
            {"name": name, "value": standing.score if standing.rank else 0}
            for name, standing in boards.items()
        ]
    return document


def _score(mark: Mark) -> float:
    """A class of one would win every prize."""
    return 0 if mark.item.kind is Kind.PRIZE else mark.points


def _worth(item: Item) -> float:
    return 0 if item.is_bonus or item.kind is Kind.MANUAL else item.points


def _summary(scheme: Scheme, result: StudentResult, earned: float, total: float) -> str:
    lines = [f"{scheme.title}: {points(total)} / {points(autograded_points(scheme))}"]
    if result.lateness.share:
        lines.append(f"You earned {points(earned)} before the late penalty.")
    lines += [result.lateness.note, f"Graded file: {result.file}" if result.file else ""]
    # These come from running the notebook, which is before it is sent any case.
    lines += result.notes
    if result.advice.summary:
        lines.append(f"{result.advice.summary} This is advice, and moves no mark.")
    return "\n".join(filter(None, lines))


def _test(number: int, mark: Mark) -> dict[str, Any]:
    item = mark.item
    name = f"{item.exercise}: {item.name}" if item.exercise else item.name
    test = {
        "name": f"{name} (bonus of {points(item.points)})" if item.is_bonus else name,
        "number": str(number),
        "score": _score(mark),
        "max_score": _worth(item),
        "output": visible(_told(mark)),
        "visibility": "visible",
    }
    if item.kind is not Kind.MANUAL:
        is_right = mark.status in (Status.PASS, Status.FOLLOW_THROUGH)
        test["status"] = "passed" if is_right else "failed"
    return test


def _told(mark: Mark) -> str:
    """What may be seen before the deadline."""
    item, verdict = mark.item, mark.verdict
    if item.kind is Kind.MANUAL:
        worth = f" It is marked by hand, out of {points(item.points)}, apart from this score."
        return (item.title + (worth if item.points else " It carries no points.")).strip()
    if item.kind is Kind.PRIZE and mark.status is Status.PASS:
        return "You are in the contest. Your instructor gives this bonus once all are ranked."
    if item.kind is Kind.PRIZE and mark.status is Status.WRONG:
        return "Not ranked: that needs enough accuracy, and any part that the contest requires."
    told = (_OF_AN_ENTRY if item.contest else _OF_A_PART).get(mark.status)
    if told is None or verdict.passed or item.contest:
        return told or verdict.summary
    lines = [told]
    if mark.status is Status.PARTIAL:
        lines.append(f"Right: {', '.join(verdict.right_outputs)}.")
    if verdict.hint:
        lines.append(f"Hint: {verdict.hint}")
    return "\n".join([*lines, _SEE_MORE])


def _details(mark: Mark, boards: dict[str, Standing]) -> str:
    if mark.item.kind is Kind.PRIZE and mark.verdict.passed:
        return f"{mark.item.name}\nYour accuracy is {boards[mark.item.contest].score:.1%}."
    is_told = mark.status not in _OF_A_PART or (mark.verdict.passed and not mark.item.contest)
    return "" if is_told else f"{mark.item.name}\n{mark.verdict.message}"
