"""The class in figures: the spread of marks, each question's standing, the commonest mistakes."""

import math
import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from checker.grading.config.scheme import Item
from checker.review.desk import Desk
from checker.review.mistakes import Group, Sort

_MOST_BARS = 20
_COMMONEST = 10


@dataclass(frozen=True)
class Bar:
    low: float
    high: float
    count: int


@dataclass(frozen=True)
class Standing:
    item: Item
    # Of the students who handed something in. The mean leaves out those who await marking.
    mean: float | None
    counts: dict[str, int]
    by_hand: int


@dataclass(frozen=True)
class Overview:
    handed_in: int
    mean: float
    median: float
    bars: list[Bar]
    standings: list[Standing]
    commonest: list[tuple[Item, Group]]

    @property
    def awaiting(self) -> int:
        return sum(standing.counts["awaiting"] for standing in self.standings)


def overview_of(desk: Desk) -> Overview:
    totals = [result.total for result in desk.students.values() if result.handed_in]
    shared = [
        (item, group)
        for place, item in enumerate(desk.scheme.items)
        for group in desk.groups(place)
        if group.cause.sort is Sort.MISTAKE
    ]
    return Overview(
        len(totals),
        statistics.fmean(totals or [0]),
        statistics.median(totals or [0]),
        spread(totals, desk.scheme.points),
        [_standing(desk, place) for place in range(len(desk.scheme.items))],
        sorted(shared, key=lambda pair: -len(pair[1].students))[:_COMMONEST],
    )


def spread(totals: Sequence[float], full: float) -> list[Bar]:
    """Each bar holds the totals from `low` up to, but not including, `high`."""
    top = max([full, *totals]) or 1
    widths = (step * 10.0**power for power in range(-1, 12) for step in (1, 2, 5))
    width = next(width for width in widths if top / width <= _MOST_BARS)
    *places, last = (math.floor(round(total / width, 6)) for total in (*totals, top))
    counts = Counter(places)
    return [Bar(place * width, (place + 1) * width, counts[place]) for place in range(last + 1)]


def _standing(desk: Desk, place: int) -> Standing:
    item = desk.scheme.items[place]
    marks = [result.marks[place] for result in desk.students.values() if result.handed_in]
    given = [mark.points for mark in marks if not mark.awaits_marking]
    full, none = sum(points >= item.points for points in given), given.count(0) * (item.points > 0)
    counts = {"full": full, "some": len(given) - full - none, "none": none}
    counts["awaiting"] = len(marks) - len(given)
    mean = statistics.fmean(given) if given else None
    return Standing(item, mean, counts, sum(mark.is_by_hand for mark in marks))
