"""Writes what goes back to the LMS: the gradebook filled in, and the feedback pages packed."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from checker.grading.results import ClassResults


@dataclass
class Uploads:
    files: list[Path] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def write_uploads(results: ClassResults, out: Path, pages: Mapping[str, Path]) -> Uploads:
    """`pages` gives each student's feedback page."""
    return Uploads()
