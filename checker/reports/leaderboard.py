"""The contests' leaderboards: with names for the instructor, and without for the class."""

import csv
import io
from collections.abc import Mapping
from itertools import groupby

from checker.grading.book.results import ClassResults
from checker.grading.contests import Standing
from checker.reports.escaping import for_spreadsheet
from checker.reports.pages import render

LEADERBOARD_FILES = ("leaderboard.html", "leaderboard.csv", "leaderboard-for-class.html")


def leaderboard_files(results: ClassResults) -> dict[str, str]:
    """Text by file name. An assignment without a contest has none."""
    if not (boards := results.leaderboards):
        return {}
    title = results.scheme.title
    named = render("leaderboard.html", title=title, boards=boards, is_named=True)
    # That page is given no name at all, so that no change to the template can show one.
    ranks = {contest: _ranks(board) for contest, board in boards.items()}
    nameless = render("leaderboard.html", title=title, boards=ranks, is_named=False)
    return dict(zip(LEADERBOARD_FILES, (named, _sheet(boards), nameless), strict=True))


def _ranks(board: list[Standing]) -> list[dict[str, object]]:
    ranked = (standing for standing in board if standing.rank)
    groups = groupby(ranked, lambda s: (s.rank, s.score, s.verdict.passed))
    return [
        {"rank": rank, "score": score, "wins": wins, "count": len([*sharing])}
        for (rank, score, wins), sharing in groups
    ]


def _sheet(boards: Mapping[str, list[Standing]]) -> str:
    text = io.StringIO()
    table = csv.writer(text)
    table.writerow(["contest", "rank", "student", "accuracy", "wins", "message"])
    for contest, board in boards.items():
        for s in board:
            accuracy = "" if s.score is None else f"{s.score:.4f}"
            student, message = for_spreadsheet(s.student), for_spreadsheet(s.verdict.summary)
            wins = "yes" if s.verdict.passed else "no"
            table.writerow([contest, s.rank, student, accuracy, wins, message])
    return text.getvalue()
