"""The rules for a mark that is typed in, and for one that a group shares."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from checker.errors import UsageError
from checker.grading.book.results import ManualMark
from checker.reports.numbers import points

DECIMALS = 4
MAX_COMMENT_CHARACTERS = 20_000
NO_MARK = ManualMark(None)
_NUMBER = re.compile(r"[-+−]?(?:\d+[.,]?\d*|[.,]\d+)")


def read_mark(typed_points: str, typed_comment: str, most: float) -> ManualMark:
    comment = typed_comment.strip()
    if len(comment) > MAX_COMMENT_CHARACTERS:
        raise UsageError(f"A comment may have at most {MAX_COMMENT_CHARACTERS:,} characters.")
    return ManualMark(_read_points(typed_points.strip(), most), comment)


def _read_points(text: str, most: float) -> float | None:
    if not text:
        return None
    if not _NUMBER.fullmatch(text):
        raise UsageError(f"“{text[:20]}” is not a number. Write a mark like 2, 1.5 or 1,5.")
    value = float(text.replace(",", ".").replace("−", "-"))
    if value in (round(most, 2), round(most, DECIMALS)):  # Two thirds of ten are shown as 6.67.
        return most
    if value < 0:
        raise UsageError("A mark cannot be negative. It replaces the automatic mark.")
    if value > most:
        raise UsageError(f"{text[:20]} is more than this question is worth, {points(most)}.")
    return min(round(abs(value), DECIMALS), most)


def edited(old: ManualMark, typed: ManualMark) -> ManualMark:
    """Whatever the instructor changed for one student is that student's own from then on."""
    return replace(
        typed,
        points_from=old.points_from if typed.points == old.points else "",
        comment_from=old.comment_from if typed.comment == old.comment else "",
    )


def shared(old: ManualMark, typed: ManualMark, group: str, replaces_own: bool) -> ManualMark:
    """A student's own mark and own comment each stay. An empty box never replaces them."""
    new = old
    has_own = old.points is not None and old.points_from != group
    if not has_own or (replaces_own and typed.points is not None):
        new = replace(new, points=typed.points, points_from=group * (typed.points is not None))
    has_own = bool(old.comment) and old.comment_from != group
    if not has_own or (replaces_own and typed.comment):
        new = replace(new, comment=typed.comment, comment_from=group * bool(typed.comment))
    return new


def given_to(group: str, marks: Iterable[ManualMark]) -> ManualMark:
    """What the group was last given, as its members' marks show."""
    marks = list(marks)
    given = Counter(mark.points for mark in marks if mark.points_from == group)
    said = Counter(mark.comment for mark in marks if mark.comment_from == group)
    return ManualMark(
        max(given, key=given.__getitem__, default=None), max(said, key=said.__getitem__, default="")
    )


def lacks(mark: ManualMark, given: ManualMark) -> bool:
    """Whether a member has something else than what the group was given."""
    return given.points not in (None, mark.points) or given.comment not in ("", mark.comment)
