"""Calls a function on one case. Students, solutions and slips are all called this way."""

import linecache
import traceback
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from .plain import Sampled, TooLarge, plain

WHOLE_ANSWER = -1
# Under this key, probes give the position of an argument that the points are for.
VARIED_ARGUMENT = -2
MAX_MESSAGE = 500

# For each output that is a function: its position, and the arguments to call it with.
Probes = Mapping[int, Sequence[tuple[Any, ...]]]


@dataclass(frozen=True)
class Raised:
    """An exception, as text."""

    kind: str
    message: str
    where: str = ""

    def __str__(self) -> str:
        what = f"{self.kind}: {self.message}" if self.message else self.kind
        return f"{what} ({self.where})" if self.where else what


def call(function: Callable[..., Any], arguments: Sequence[Any], probes: Probes) -> Any:
    """The answer as plain data, with each returned function replaced by its values."""
    if VARIED_ARGUMENT in probes:
        ((at,),) = probes[VARIED_ARGUMENT]

        def of_one(value: Any) -> Any:
            return function(*deepcopy(arguments[:at]), value, *deepcopy(arguments[at:]))

        return _sampled(of_one, probes[WHOLE_ANSWER])
    answer = function(*arguments)
    for position, points in probes.items():
        if position == WHOLE_ANSWER:
            answer = _sampled(answer, points)
        elif isinstance(answer, tuple | list) and position < len(answer):
            answer = list(answer)
            answer[position] = _sampled(answer[position], points)
    return plain(answer)


def describe(error: BaseException, is_own_file: Callable[[str], bool]) -> Raised:
    """`error`, with the last line of the student's own code that it passed through."""
    if isinstance(error, TooLarge):
        return Raised("ValueError", f"the result is too large, with {error}")
    where = ""
    for frame, number in traceback.walk_tb(error.__traceback__):
        if is_own_file(name := frame.f_code.co_filename):
            line = linecache.getline(name, number).strip()
            place = name.strip("<>").replace("\\", "/").rpartition("/")[2]
            where = f"{place}, line {number}" + (f": {line}" if line else "")
    try:
        message = str(error)
    except Exception:
        message = ""
    return Raised(*(plain(text[:MAX_MESSAGE]) for text in (type(error).__name__, message, where)))


def _sampled(function: Any, points: Sequence[tuple[Any, ...]]) -> Any:
    if not callable(function):
        return function
    return Sampled(tuple(plain(function(*deepcopy(point))) for point in points))
