"""Failures that are the user's to fix, shown as one message and never as a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class UsageError(Exception):
    """The call or an input file is unusable."""


class CourseError(UsageError):
    """An exercise or its reference is written wrongly."""


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A sentence that suggests the nearest choices, or nothing if none is near."""
    known = sorted(choices)
    nearest = [choice for choice in known if choice.endswith(f"-{word}")]
    nearest = nearest or get_close_matches(word.lower(), known, n=1)
    return f" Did you mean {' or '.join(nearest)}?" if nearest else ""
