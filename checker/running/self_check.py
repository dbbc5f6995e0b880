"""Judges whichever parts a student's own file defines, on fresh inputs."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from checker.errors import UsageError
from checker.judging.judge import Judge
from checker.model.cases import fresh_seed
from checker.model.course import Exercise, Library
from checker.running.launchers import open_launcher
from checker.running.limits import Limits
from checker.running.marking import Marked, mark
from checker.running.notebooks import Unreadable, read_notebook
from checker.running.requests import Question
from checker.running.stand_ins import StandIns
from checker.running.student import Program, StudentCode


def check_file(
    path: Path, library: Library, required: Sequence[Exercise], kernel: str | None
) -> Marked:
    """With `required`, exactly those exercises are judged, whether or not they are attempted."""
    try:
        notebook = read_notebook(path)
    except Unreadable as problem:
        raise UsageError(f"{path} {problem}.") from None

    def choose(found: set[str]) -> list[Question]:
        exercises = required or [e for e in library.exercises if found & set(e.part_names)]
        return [
            Question(Judge(exercise, part, fresh_seed()))
            for exercise in exercises
            for part in exercise.solved_parts()
            if required or (part.name in found and library.by_part[part.name] is exercise)
        ]

    # It is the user's own code, so it runs unconfined, beside its data.
    program = Program(notebook, folder=path.resolve().parent)
    with (
        closing(open_launcher(Limits(), None, kernel)) as launcher,
        closing(StandIns()) as stand_ins,
        StudentCode(launcher, program, list(library.by_part), fresh_seed()) as code,
    ):
        marked = mark(code, choose, stand_ins)
    if not required:
        marked = _without_helpers(marked, library)
    if not marked.verdicts and not marked.advice.summary:
        notes = "".join(f" {note}" for note in marked.notes[:3])
        raise UsageError(f"{path} defines no function that `checker list` names.{notes}")
    return marked


def _without_helpers(marked: Marked, library: Library) -> Marked:
    """A student's own helper may share its name with a part that they have never heard of.

    It is taken for one if it takes another number of arguments, and is alone in its chapter while
    another chapter is being answered.
    """
    chapters = Counter(library.by_part[verdict.part].path.parent for verdict in marked.verdicts)
    answers = [
        verdict
        for verdict in marked.verdicts
        if not re.search(rf"TypeError: {verdict.part}\(\) (takes|missing) ", verdict.message)
    ]
    helpers = [
        verdict
        for verdict in marked.verdicts
        if answers
        and verdict not in answers
        and chapters[library.by_part[verdict.part].path.parent] == 1
    ]
    notes = [
        f"{v.part} was taken for a helper of your own. To judge it, add --exercise {v.exercise}."
        for v in helpers
    ]
    verdicts = [verdict for verdict in marked.verdicts if verdict not in helpers]
    return replace(marked, verdicts=verdicts, notes=marked.notes + notes)
