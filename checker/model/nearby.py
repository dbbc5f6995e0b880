"""The courses that are used without being named."""

from pathlib import Path

from checker.model.course import is_course


def courses_near(folder: Path) -> list[Path]:
    """For work that lies in `folder`."""
    return [*filter(is_course, [folder])]
