"""Tries the pictures that a part declares, since the judge silently drops one that fails."""

import numpy as np

from checker.errors import CourseError
from checker.judging.attempts import run_here
from checker.judging.illustration import declared_sketches
from checker.judging.judge import Judge
from checker.numeric.pictures import Picture


def check_pictures(judge: Judge) -> None:
    """Each copes with the wrong answer of some slip. It need not cope with every wrong shape."""
    errors: dict[int, Exception] = {}
    working: set[int] = set()
    for slip in judge.part.slips if judge.part.pictures else ():
        for case, expected in judge.marked:
            attempt = judge.attempt(run_here(slip.function, case), case, expected)
            sketches = declared_sketches(judge.part, case, attempt, expected)
            for number, sketch in enumerate([] if attempt.is_right else sketches):
                try:
                    with np.errstate(all="ignore"):
                        picture = sketch()
                except Exception as error:
                    errors.setdefault(number, error)
                    continue
                if not isinstance(picture, Picture | None):
                    raise CourseError("A picture must come from `checker.numeric.pictures`.")
                working.add(number)
            if len(working) == len(judge.part.pictures):
                return
    for number in errors.keys() - working:
        raise errors[number]
