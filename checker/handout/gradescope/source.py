"""What the zip holds, which Gradescope unpacks as source/."""

from dataclasses import dataclass
from pathlib import Path

import msgspec

from checker.grading.config.assignment import Assignment, read_assignment

CONFIG = Path("assignment/grading.yml")
SETTINGS = Path("settings.json")


@dataclass(frozen=True)
class Container:
    """The timeout and the memory that the assignment has on Gradescope."""

    minutes: float
    memory_mb: float


@dataclass(frozen=True)
class Settings:
    container: Container
    # Folders of source/, in the order in which they are searched.
    courses: list[str]


def read_source(source: Path) -> tuple[Assignment, Container]:
    settings = msgspec.json.decode((source / SETTINGS).read_bytes(), type=Settings)
    courses = [source / course for course in settings.courses]
    return read_assignment(source / CONFIG, courses), settings.container
