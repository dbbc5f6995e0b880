"""When work is due, and what lateness costs."""

from dataclasses import dataclass
from pathlib import Path

import yaml

# The keys of grading.yml that are read here.
KEYS: tuple[str, ...] = ()


@dataclass(frozen=True)
class Lateness:
    """`share` is the part of the student's total that is deducted."""

    share: float = 0.0
    note: str = ""


@dataclass(frozen=True)
class Deadline:
    pass


def read_deadline(given: dict[str, yaml.Node], folder: Path) -> Deadline | None:
    return None
