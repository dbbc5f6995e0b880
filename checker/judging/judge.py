"""The judge of one part on one seed. It is built once and serves a whole class."""

import re
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from checker.errors import CourseError
from checker.judging.attempts import (
    Attempt,
    compare,
    hold_to_properties,
    probe_points,
    read_answer,
    run_here,
)
from checker.judging.illustration import pictures_of
from checker.judging.pooling import likeness_of_draws, pool
from checker.judging.slips import likeness
from checker.judging.verdict import Difference, Status, Verdict
from checker.judging.wording import shown
from checker.model.cases import Case, cases_for
from checker.model.course import Exercise
from checker.model.part import Function, Part, Slip
from checker.numeric.comparison import Mismatch
from checker.runtime.calls import call

_OPENING_WORD = re.compile(r"^(the|an|when|two|each|every|some|your|it|no|there|component) ")


class Judge:
    def __init__(self, exercise: Exercise, part: Part, seed: int) -> None:
        self.exercise = exercise
        self.part = part
        self._properties = [v.function for v in part.verifiers if v.tests_property]
        if part.stored:
            self.cases = [case for case, _ in part.stored]
            self.expected = [expected for _, expected in part.stored]
            return
        try:
            self.cases = cases_for(part, seed)
            # A property needs no expected value, and a sampler's or a training's is slow to get.
            self.expected = [{} if self._properties else self.solve(case) for case in self.cases]
        except Exception as error:
            raise CourseError(exercise.explain(error, exercise.reference_path)) from error

    def solve(self, case: Case) -> dict[str, Any]:
        """The solution's outputs. A class is never graded against a broken solution."""
        if self.part.solve is None:
            raise CourseError(f"{self.part.name} has no solution.")
        answer = call(self.part.solve, list(case.copied_inputs().values()), case.probes)
        attempt = read_answer(self.part, answer)
        hold_to_properties(self.part, attempt, case, self._properties)
        for fault in attempt.faults.values():
            raise CourseError(f"In the solution of {self.part.name}, {fault.problem}.")
        return attempt.values

    def attempt(self, answer: Any, case: Case, expected: dict[str, Any]) -> Attempt:
        attempt = read_answer(self.part, answer)
        if self._properties:
            hold_to_properties(self.part, attempt, case, self._properties)
        else:
            compare(self.part, attempt, expected)
        return attempt

    def judge_function(
        self, function: Function, is_own_file: Callable[[str], bool] = lambda _: False
    ) -> Verdict:
        """Judge a function of this process, which must therefore be trusted."""
        started = time.process_time()
        answers = [run_here(function, case, is_own_file) for case in self.cases]
        if self.part.seconds and time.process_time() - started > self.part.seconds:
            return self.verdict(
                Status.TIMEOUT, f"It used more than {self.part.seconds:g} s of CPU time."
            )
        return self.judge(answers)

    def judge(self, answers: Sequence[Any]) -> Verdict:
        """Judge one plain answer, or one `Raised`, for each case."""
        attempts = self.attempts(answers)
        failed = [number for number, attempt in enumerate(attempts) if not attempt.is_right]
        if not failed:
            return self.verdict(Status.PASS, "")
        if all(a.raised and a.raised.kind == "NotImplementedError" for a in attempts):
            return self.verdict(Status.MISSING, "Not attempted: it raises NotImplementedError.")
        first, case = attempts[failed[0]], self.cases[failed[0]]
        summary = f"Fails on {len(failed)} of {len(attempts)} cases."
        if first.deviations:
            summary = f"The draws, over {len(attempts)} cases, do not follow the distribution."
        elif case.label:
            summary += f" The smallest is {case.label}."
        verdict = self.verdict(Status.ERROR if first.raised else Status.WRONG, summary, case)
        verdict = replace(
            verdict,
            differences=self._differences(first, self.expected[failed[0]]),
            right_outputs=self._right_outputs(attempts),
            pictures=pictures_of(self.part, case, first, self.expected[failed[0]]),
        )
        if slip := self._recognise(attempts):
            verdict = replace(verdict, slip=slip.name, hint=slip.sentence)
        return verdict

    def verdict(self, status: Status, summary: str, case: Case | None = None) -> Verdict:
        inputs = self.shown_inputs(case) if case else {}
        number = next((n for n, ours in enumerate(self.cases) if ours is case), None)
        return Verdict(self.exercise.id, self.part.name, status, summary, inputs, case=number)

    def shown_inputs(self, case: Case) -> dict[str, str]:
        inputs = {name: shown(value) for name, value in case.inputs.items()}
        for output in self.part.outputs:
            if output.position in case.probes:
                name = f"points_for_{output.name}" if len(self.part.outputs) > 1 else "points"
                if self.part.varied is not None:
                    name = f"each_{[*self.part.signature][self.part.varied]}"
                inputs[name] = shown(probe_points(case, output))
        return inputs

    def attempts(self, answers: Iterable[Any]) -> list[Attempt]:
        rows = zip(answers, self.cases, self.expected, strict=True)
        pool(attempts := [self.attempt(*row) for row in rows])
        return attempts

    def _right_outputs(self, attempts: list[Attempt]) -> tuple[str, ...]:
        if self._properties or any(a.raised or "" in a.faults for a in attempts):
            return ()
        names = (output.name for output in self.part.outputs)
        return tuple(name for name in names if not any(name in a.faults for a in attempts))

    def _differences(self, attempt: Attempt, expected: dict[str, Any]) -> tuple[Difference, ...]:
        if attempt.raised:
            right = [*expected.values()]
            text = shown(tuple(right) if len(right) > 1 else right[0]) if right else ""
            return (Difference(f"It raised {attempt.raised}", expected=text),)
        return tuple(map(difference_of, attempt.faults.values()))

    @cached_property
    def _slip_attempts(self) -> list[tuple[Slip, list[Attempt]]]:
        return [
            (slip, self.attempts([run_here(slip.function, case) for case in self.cases]))
            for slip in self.part.slips
        ]

    def _recognise(self, attempts: list[Attempt]) -> Slip | None:
        outputs = [output.name for output in self.part.outputs]
        are_draws = any(attempt.deviations for attempt in attempts)
        scored = [
            (
                likeness_of_draws(attempts, its) if are_draws else likeness(attempts, its, outputs),
                slip,
            )
            for slip, its in self._slip_attempts
        ]
        score, slip = max(scored, key=lambda pair: pair[0], default=(0.0, None))
        return slip if score else None


def difference_of(fault: Mismatch) -> Difference:
    # Names are case-sensitive (c and C), so only a plain opening word is capitalised.
    problem = _OPENING_WORD.sub(lambda word: word[0].capitalize(), fault.problem)
    got, expected = ("" if value is None else shown(value) for value in (fault.got, fault.expected))
    return Difference(problem.rstrip("."), got, expected)
