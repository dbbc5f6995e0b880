"""Runs and judges notebooks on this machine, once its sandbox has been tried."""

from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Protocol

from checker.errors import UsageError
from checker.judging.judge import Judge
from checker.judging.verdict import Verdict
from checker.model.cases import derived_seed
from checker.model.course import Exercise
from checker.running.canaries import find_breaches
from checker.running.launchers import open_launcher, sandbox_method
from checker.running.limits import Limits
from checker.running.marking import Marked, mark
from checker.running.requests import Question
from checker.running.stand_ins import StandIns
from checker.running.student import Program, StudentCode


class NoSandbox(UsageError):
    """The sandbox cannot keep its promise on this machine."""


@dataclass(frozen=True)
class Paper:
    """What every notebook of a class is judged on, and how it is run."""

    parts: list[tuple[Exercise, str]]
    seed: int
    limits: Limits
    data: dict[str, Path]
    sandbox: bool
    kernel: str | None


class Examining(Protocol):
    sandbox: str
    # How many notebooks it can run at once.
    capacity: int

    def prepare(self, modules: Iterable[str], canaries: Sequence[Path]) -> None:
        """`modules` are likely to be imported. `canaries` are files that must be out of reach."""

    def mark(self, student: str, program: Program, known: Mapping[str, Verdict]) -> Marked: ...

    def close(self) -> None: ...


class Examiner:
    """Files under `secrets` are hidden from students, and so is the course."""

    def __init__(self, paper: Paper, secrets: Sequence[Path], capacity: int = 1) -> None:
        self._paper = paper
        self.capacity = capacity
        self.sandbox = (sandbox_method() or "") if paper.sandbox else "none"
        if not self.sandbox:
            raise NoSandbox("this system has none")
        roots = list(dict.fromkeys(exercise.root for exercise, _ in paper.parts))
        hidden = [*secrets, *roots] if paper.sandbox else None
        self.launcher = open_launcher(paper.limits, hidden, paper.kernel)
        self._stand_ins = StandIns(hidden)

    def prepare(self, modules: Iterable[str], canaries: Sequence[Path]) -> None:
        # The launcher imports these on one core while the course is loaded on another.
        self.launcher.preload(modules)
        _ = self._questions
        exercises = {exercise.root: exercise for exercise, _ in self._paper.parts}.values()
        course = [path for e in exercises for path in (e.path, e.reference_path)]
        if not self._paper.sandbox:
            return
        with ThreadPoolExecutor(1) as meanwhile:
            tried = meanwhile.submit(find_breaches, self.launcher, [*canaries, *course])
            # A part's first failure runs its slips, which is best done while this core is idle.
            for judge in (question.judge for question in self._questions):
                if not tried.done() and not judge.part.seconds:
                    judge.judge([None] * len(judge.marked))
        if breaches := tried.result():
            raise NoSandbox("; ".join(breaches))

    def mark(self, student: str, program: Program, known: Mapping[str, Verdict]) -> Marked:
        names = [name for _, name in self._paper.parts]
        seed = derived_seed(self._paper.seed, "student", student)
        program = program.with_data(self._paper.data)
        with StudentCode(self.launcher, program, names, seed) as code:
            return mark(code, lambda _: self._questions, self._stand_ins, known)

    def close(self) -> None:
        self.launcher.close()
        self._stand_ins.close()

    @cached_property
    def _questions(self) -> list[Question]:
        return [
            Question(Judge(exercise, exercise.solved_part(name), self._paper.seed))
            for exercise, name in self._paper.parts
        ]
