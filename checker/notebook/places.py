"""The lines of a student's own code that an exception passed through."""

import linecache
import os
import sysconfig
import traceback
from dataclasses import dataclass
from pathlib import Path

from checker.notebook.display import running_shell

_NOT_OWN = (
    *(f"{folder}{os.sep}" for folder in (Path(__file__).parents[1], sysconfig.get_path("stdlib"))),
    "<frozen",
    "<given function>",
)
_MAX_PLACES = 8


@dataclass(frozen=True)
class Place:
    where: str
    function: str
    code: str

    def __str__(self) -> str:
        return f"{self.where}: {self.code}" if self.code else self.where


def is_own_file(name: str) -> bool:
    is_installed = "-packages" in name or name.endswith(".pyx")
    return not is_installed and not name.startswith(_NOT_OWN)


def places_of(error: BaseException) -> list[Place]:
    """From the part's own function inwards."""
    functions: dict[tuple[str, int], str] = {}
    for frame, number in traceback.walk_tb(error.__traceback__):
        is_a_solution = frame.f_globals.get("__name__", "").startswith("_checker_course_")
        if is_own_file(file := frame.f_code.co_filename) and not is_a_solution:
            # A recursion or a comprehension passes one line several times. The last counts.
            functions[file, number] = functions.pop((file, number), frame.f_code.co_name)
    return [_place(*line, function) for line, function in functions.items()][-_MAX_PLACES:]


def _place(file: str, number: int, function: str) -> Place:
    code = linecache.getline(file, number).strip()
    if cell := _cell_of(file):
        count, blank_lines = cell
        return Place(f"cell [{count}], line {number + blank_lines}", function, code)
    return Place(f"{Path(file.strip('<>')).name}, line {number}", function, code)


def _cell_of(file: str) -> tuple[int, int] | None:
    """The cell's number, and how many blank lines IPython dropped from its top.

    Each front end and version names a cell's file in its own way, so the text is looked up.
    """
    history = getattr(running_shell(), "history_manager", None)
    source = "".join(linecache.getlines(file))
    if not history or not source.strip():
        return None
    cells = [*enumerate(zip(history.input_hist_parsed, history.input_hist_raw, strict=False))]
    for count, (parsed, raw) in reversed(cells):
        if source.strip() in (parsed.strip(), raw.strip()):
            return count, _blank_lines(raw) - _blank_lines(parsed)
    return None


def _blank_lines(source: str) -> int:
    return source[: len(source) - len(source.lstrip())].count("\n")
