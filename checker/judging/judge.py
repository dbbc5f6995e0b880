"""The judge of one part on one seed. It is built once and serves a whole class."""

import time
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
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
from checker.judging.diagnosis.codes import Finding
from checker.judging.diagnosis.diagnoser import Diagnoser
from checker.judging.illustration import pictures_of
from checker.judging.plainly_right import PlainlyRight
from checker.judging.pooling import likeness_of_draws, pool
from checker.judging.slips import Results, likeness, results_of
from checker.judging.verdict import Difference, Status, Verdict
from checker.judging.wording import capitalised, shown
from checker.model.cases import Case, cases_for
from checker.model.course import Exercise
from checker.model.part import Function, Part, Slip
from checker.model.unmarked import unmarked_cases
from checker.numeric.comparison import Mismatch
from checker.runtime.calls import call
from checker.time_limit import holds_within

# No author has tried the solution on the unmarked cases, so it might never end there.
_UNMARKED_SECONDS = 3.0

Solved = tuple[Case, dict[str, Any]]


class Judge:
    def __init__(self, exercise: Exercise, part: Part, seed: int) -> None:
        self.exercise = exercise
        self.part = part
        self._properties = [v.function for v in part.verifiers if v.tests_property]
        self._shown: dict[int, dict[str, str]] = {}
        self._seed = seed
        # The cases that decide a verdict, each with its expected values.
        self.marked: list[Solved] = [pair for pair in part.stored if pair[0].is_marked]
        if part.stored or part.unchecked:
            return
        try:
            self.marked = [(case, self._expected_on(case)) for case in cases_for(part, seed)]
        except Exception as error:
            raise CourseError(exercise.explain(error, exercise.reference_path)) from error

    @cached_property
    def unmarked(self) -> list[Solved]:
        """The cases that only help to explain a failure. A pass never needs them."""
        if self.part.stored or self.part.unchecked:
            return [pair for pair in self.part.stored if not pair[0].is_marked]
        solved = []

        def solve_each() -> bool:
            for case in unmarked_cases(self.part, self._seed):
                with suppress(Exception):
                    solved.append((case, self._expected_on(case)))
            return True

        with warnings.catch_warnings(action="ignore"):
            return solved if holds_within(_UNMARKED_SECONDS, solve_each) else []

    @cached_property
    def cases(self) -> list[Case]:
        """The marked cases, and then the unmarked ones."""
        return [case for case, _ in self.marked + self.unmarked]

    @cached_property
    def expected(self) -> list[dict[str, Any]]:
        return [expected for _, expected in self.marked + self.unmarked]

    def _expected_on(self, case: Case) -> dict[str, Any]:
        # A property needs no expected value, and a sampler's or a training's is slow to get.
        return {} if self._properties else self.solve(case)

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
        self, function: Function, is_own_file: Callable[[str], bool] | None = None
    ) -> Verdict:
        """Judge a function of this process, which must therefore be trusted."""
        if is_own_file is None:
            own = getattr(getattr(function, "__code__", None), "co_filename", "")
            is_own_file = {own}.__contains__

        def answers_to(solved: list[Solved]) -> list[Any]:
            return [run_here(function, case, is_own_file) for case, _ in solved]

        started = time.process_time()
        answers = answers_to(self.marked)
        if self.part.seconds and time.process_time() - started > self.part.seconds:
            return self.verdict(
                Status.TIMEOUT, f"It used more than {self.part.seconds:g} s of CPU time."
            )
        return self.judge(answers, lambda: answers_to(self.unmarked))

    def accepts(self, function: Function) -> bool:
        """Whether it passes. This stops at the first wrong case, and explains nothing."""
        attempts = []
        for case, expected in self.marked:
            attempts.append(self.attempt(run_here(function, case), case, expected))
            if not attempts[-1].is_right:
                return False
        pool(attempts)
        return all(attempt.is_right for attempt in attempts)

    def judge(self, answers: Sequence[Any], more: Callable[[], Sequence[Any]] = tuple) -> Verdict:
        """Judge one plain answer, or one `Raised`, for each case.

        Answers to the unmarked cases may be left out, or to `more`, which only a failure calls.
        """
        if self.part.unchecked:
            return self.verdict(Status.MANUAL, self.part.unchecked)
        if self._plainly_right.holds_for(answers[: len(self.marked)]):
            return self.verdict(Status.PASS, "")
        attempts = self.attempts(answers)
        failed = [number for number, attempt in enumerate(attempts) if not attempt.is_right]
        if not failed:
            return self.verdict(Status.PASS, "")
        if all(a.raised and a.raised.kind == "NotImplementedError" for a in attempts):
            return self.verdict(Status.MISSING, "Not attempted: it raises NotImplementedError.")
        first, (case, expected) = attempts[failed[0]], self.marked[failed[0]]
        summary = f"Fails on {len(failed)} of {len(attempts)} cases."
        if first.deviations:
            summary = f"The draws, over {len(attempts)} cases, do not follow the distribution."
        elif case.label:
            summary += f" The smallest is {case.label}."
        verdict = self.verdict(Status.ERROR if first.raised else Status.WRONG, summary, case)
        verdict = replace(
            verdict,
            differences=self._differences(first, expected),
            right_outputs=self._right_outputs(attempts),
            pictures=pictures_of(self.part, case, first, expected),
        )
        if found := self._diagnose([*answers, *more()], attempts):
            verdict = replace(verdict, diagnosis=found.code.value, finding=found.sentence)
        if slip := self._recognise(attempts):
            verdict = replace(verdict, slip=slip.name, hint=slip.sentence)
        return verdict

    def verdict(self, status: Status, summary: str, case: Case | None = None) -> Verdict:
        if case is None:
            return Verdict(self.exercise.id, self.part.name, status, summary)
        number = next((n for n, (ours, _) in enumerate(self.marked) if ours is case), None)
        if number is None:
            inputs = self.shown_inputs(case)
        else:
            if number not in self._shown:
                self._shown[number] = self.shown_inputs(case)
            inputs = dict(self._shown[number])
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

    def attempts(self, answers: Sequence[Any]) -> list[Attempt]:
        """One for each marked case."""
        rows = zip(answers[: len(self.marked)], self.marked, strict=True)
        pool(attempts := [self.attempt(answer, *pair) for answer, pair in rows])
        return attempts

    def _diagnose(self, answers: Sequence[Any], attempts: list[Attempt]) -> Finding | None:
        answered = zip(answers[len(attempts) :], self.unmarked, strict=False)
        # The verdict stands without an explanation, so one that fails must not stop a class.
        with suppress(Exception):
            unmarked = [self.attempt(answer, *solved) for answer, solved in answered]
            return self._diagnoser.diagnose(answers, attempts + unmarked)
        return None

    @cached_property
    def _diagnoser(self) -> Diagnoser:
        return Diagnoser(self.part, self.cases, self.expected)

    @cached_property
    def _plainly_right(self) -> PlainlyRight:
        return PlainlyRight(self.part, [expected for _, expected in self.marked])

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
    def _slip_attempts(self) -> list[list[Attempt]]:
        return [
            self.attempts([run_here(slip.function, case) for case, _ in self.marked])
            for slip in self.part.slips
        ]

    @cached_property
    def _slip_results(self) -> list[Results]:
        return [results_of(attempts, self.part.outputs) for attempts in self._slip_attempts]

    def _recognise(self, attempts: list[Attempt]) -> Slip | None:
        if any(attempt.deviations for attempt in attempts):
            scores = [likeness_of_draws(attempts, its) for its in self._slip_attempts]
        else:
            ours = results_of(attempts, self.part.outputs)
            scores = [likeness(ours, its) for its in self._slip_results]
        scored = zip(scores, self.part.slips, strict=True)
        score, slip = max(scored, key=lambda pair: pair[0], default=(0.0, None))
        return slip if score else None


def difference_of(fault: Mismatch) -> Difference:
    got, expected = ("" if value is None else shown(value) for value in (fault.got, fault.expected))
    return Difference(capitalised(fault.problem).rstrip("."), got, expected)
