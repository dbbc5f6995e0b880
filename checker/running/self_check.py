"""Judges whichever parts a student's own file defines, on fresh inputs."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from checker.errors import UsageError
from checker.judging.judge import Judge
from checker.model.cases import fresh_seed
from checker.model.course import Exercise, Library
from checker.running.launchers import open_launcher
from checker.running.limits import Limits
from checker.running.marking import Marked, Question, mark
from checker.running.notebooks import Unreadable, read_notebook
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
        StudentCode(launcher, program, list(library.by_part), fresh_seed()) as code,
    ):
        marked = mark(code, choose)
    if not marked.verdicts:
        notes = "".join(f" {note}" for note in marked.notes[:3])
        raise UsageError(f"{path} defines no function that `checker list` names.{notes}")
    return marked
