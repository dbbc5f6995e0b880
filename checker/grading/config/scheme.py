"""What an assignment gives marks for, as plain data."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum


class Kind(StrEnum):
    PART = "part"
    MANUAL = "manual"
    # A contest's file of predictions, and a place at the top of its leaderboard.
    ENTRY = "entry"
    PRIZE = "prize"


@dataclass(frozen=True)
class Item:
    """One question. Its `name` is unique in the assignment."""

    kind: Kind
    name: str
    points: float
    # The exercise's id and title. A question marked by hand has no id, and may have a prompt.
    exercise: str = ""
    title: str = ""
    is_bonus: bool = False
    # How the points are shared among a part's outputs, if they are.
    outputs: dict[str, float] = field(default_factory=dict)
    # A pattern for the file that holds the answer to a question marked by hand.
    file: str = ""
    contest: str = ""


@dataclass(frozen=True)
class Scheme:
    title: str
    items: list[Item]

    @property
    def points(self) -> float:
        """Full marks, without the bonus."""
        return total_of(item.points for item in self.items if not item.is_bonus)

    def of_kind(self, *kinds: Kind) -> list[Item]:
        return [item for item in self.items if item.kind in kinds]


def total_of(points: Iterable[float]) -> float:
    """Thirds of ten points add up to ten."""
    return round(math.fsum(points), 9)
