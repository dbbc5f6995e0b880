"""Which of a student's functions are meant as answers, going by their names."""

from collections import Counter
from collections.abc import Collection, Iterable
from difflib import get_close_matches

from checker.model.course import Library

_MISSPELT = 0.85


def namesakes(defined: Collection[str], misfits: Collection[str], library: Library) -> list[str]:
    """A student's own helper may share its name with a part that they have never heard of.

    It is taken for one if it cannot take the part's arguments, and is alone in its chapter while
    another chapter is being answered.
    """
    chapter = {name: library.by_part[name].path.parent for name in defined}
    counts = Counter(chapter.values())
    is_any_answered = any(name not in misfits for name in defined)
    return [name for name in misfits if is_any_answered and counts[chapter[name]] == 1]


def misspellings(functions: Iterable[str], absent: Iterable[str]) -> dict[str, str]:
    """For each absent part whose name a function nearly has, that function."""
    parts = {_letters(name): name for name in absent}
    return {
        parts[nearest]: function
        for function in sorted(functions, reverse=True)
        for nearest in get_close_matches(_letters(function), parts, n=1, cutoff=_MISSPELT)
    }


def _letters(name: str) -> str:
    return name.lower().replace("_", "")
