"""Judges whichever parts a student's own file defines, on fresh inputs."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from checker.errors import UsageError
from checker.judging.judge import Judge
from checker.judging.verdict import Status, Verdict
from checker.model.cases import fresh_seed
from checker.model.course import Exercise, Library
from checker.running.marking import Marked, mark
from checker.running.names import misspellings, namesakes
from checker.running.notebooks import Notebook, Unreadable, read_notebook
from checker.running.process import Launcher
from checker.running.requests import Question
from checker.running.signatures import with_signature_explained, written_signature
from checker.running.stand_ins import StandIns
from checker.running.student import Program, StudentCode


class SelfCheck:
    """With `required`, exactly those exercises are judged, whether or not they are attempted.

    The launcher and the stand-ins stay warm from one `check` to the next.
    """

    def __init__(
        self, path: Path, library: Library, required: Sequence[Exercise], launcher: Launcher
    ) -> None:
        self._path, self._library, self._required = path, library, required
        self._launcher = launcher
        self._stand_ins = StandIns()

    def close(self) -> None:
        self._stand_ins.close()

    def check(self) -> Marked:
        try:
            notebook = read_notebook(self._path)
        except Unreadable as problem:
            raise UsageError(f"{self._path} {problem}.") from None
        misspelt = self._misspelt(notebook)
        # One that has the very parameters of the part is no helper, and so that part is missing.
        meant = [part for part, own in misspelt.items() if self._is_meant(part, own, notebook)]
        marked = self._mark(notebook, meant)
        marked = marked if self._required else self._without_helpers(marked)
        defined = {v.part for v in marked.verdicts if v.status is not Status.MISSING}
        notes = marked.notes + [
            f"{own} is the name of no part, and was not judged. Did you mean {part}?"
            for part, own in misspelt.items()
            if part not in defined
        ]
        if not marked.verdicts and not marked.advice.summary:
            told = "".join(f" {note}" for note in notes[-3:])
            raise UsageError(f"{self._path} defines no function that `checker list` names.{told}")
        verdicts = [self._explained(verdict, notebook) for verdict in marked.verdicts]
        return replace(marked, verdicts=verdicts, notes=notes)

    def _mark(self, notebook: Notebook, meant: list[str]) -> Marked:
        questions: dict[str, Question] = {}

        def choose(found: Collection[str]) -> list[Question]:
            wanted = self._wanted({*found, *meant})
            for name in wanted.keys() - questions.keys():
                judge = Judge(wanted[name], wanted[name].solved_part(name), fresh_seed())
                questions[name] = Question(judge)
            return [questions[name] for name in wanted]

        program = Program(notebook, folder=self._path.resolve().parent)
        with StudentCode(self._launcher, program, [*self._library.by_part], fresh_seed()) as code:
            # The course is loaded on one core while the launcher imports libraries on another.
            choose(notebook.function_names())
            return mark(code, choose, self._stand_ins)

    def _wanted(self, found: Collection[str]) -> dict[str, Exercise]:
        return {
            name: exercise
            for exercise in self._required or self._library.exercises
            for name in exercise.part_names
            if self._required or (name in found and self._library.by_part[name] is exercise)
        }

    def _without_helpers(self, marked: Marked) -> Marked:
        misfits = [
            verdict.part
            for verdict in marked.verdicts
            if re.search(rf"TypeError: {verdict.part}\(\) (takes|missing) ", verdict.message)
        ]
        helpers = namesakes([verdict.part for verdict in marked.verdicts], misfits, self._library)
        notes = [
            f"{v.part} was taken for a helper of your own. "
            f"To judge it, add --exercise {v.exercise}."
            for v in marked.verdicts
            if v.part in helpers
        ]
        verdicts = [verdict for verdict in marked.verdicts if verdict.part not in helpers]
        return replace(marked, verdicts=verdicts, notes=marked.notes + notes)

    def _misspelt(self, notebook: Notebook) -> dict[str, str]:
        """Only in the chapters being answered, since a helper's name may be near some part's."""
        parts, functions = self._library.by_part, notebook.function_names()
        chapters = {parts[name].path.parent for name in functions & parts.keys()}
        absent = [
            name
            for name, exercise in parts.items()
            if name not in functions and (not chapters or exercise.path.parent in chapters)
        ]
        nearly = {} if self._required else misspellings(functions - parts.keys(), absent)
        return {part: own for part, own in nearly.items() if not notebook.attempts(part)}

    def _is_meant(self, part: str, own: str, notebook: Notebook) -> bool:
        theirs, asked = (
            written_signature(notebook, own),
            self._library.by_part[part].solved_part(part),
        )
        return theirs is not None and [*theirs.parameters] == [*asked.signature]

    def _explained(self, verdict: Verdict, notebook: Notebook) -> Verdict:
        part = self._library.exercise(verdict.exercise).solved_part(verdict.part)
        theirs = None if verdict.passed else written_signature(notebook, verdict.part)
        return with_signature_explained(verdict, theirs, list(part.signature))
