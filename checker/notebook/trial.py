"""Runs a student's function on a judge's cases, in this process, and keeps what happened."""

from dataclasses import dataclass, field, replace
from typing import Any

from checker.judging.judge import Judge, Solved
from checker.judging.verdict import Status, Verdict
from checker.model.cases import Case
from checker.model.part import Function
from checker.notebook.places import Place, is_own_file, places_of
from checker.notebook.quiet import quietly
from checker.running.limits import Limits
from checker.runtime.calls import call, describe
from checker.time_limit import OutOfTime, holds_within

_UNMARKED_SECONDS = 1.0


@dataclass
class Run:
    """One case. A part with a varied parameter is called several times for it."""

    answer: Any = None
    calls: int = 0
    printed: str = ""
    places: list[Place] = field(default_factory=list)


class Trial:
    def __init__(self, judge: Judge, function: Function) -> None:
        self.judge, self.function = judge, function
        self.runs: list[Run] = []
        self.was_interrupted = False
        self.verdict = self._verdict()

    @property
    def shown_run(self) -> Run:
        """That of the failing case, or else of the smallest."""
        number = self.verdict.case or 0
        return self.runs[number] if number < len(self.runs) else Run()

    def _verdict(self) -> Verdict:
        seconds = max(Limits().part_seconds, self.judge.part.seconds or 0)
        try:
            if holds_within(seconds, lambda: self._run_all(self.judge.marked, self.runs)):
                return self.judge.judge([run.answer for run in self.runs], self._unmarked_answers)
            summary = f"It used more than {seconds:g} s of CPU time, and was stopped"
        except KeyboardInterrupt:
            self.was_interrupted, summary = True, "It was interrupted"
        if not self.runs:
            return self.judge.verdict(Status.TIMEOUT, f"{summary}.")
        places, (case, _) = self.runs[-1].places, self.judge.marked[len(self.runs) - 1]
        summary += f" ({places[-1]})." if places else "."
        return self.judge.verdict(Status.TIMEOUT, summary, case)

    def _unmarked_answers(self) -> list[Any]:
        """They only help to explain a failure, so running out of time on one costs nothing."""
        runs: list[Run] = []
        solved = self.judge.unmarked
        is_done = holds_within(_UNMARKED_SECONDS, lambda: self._run_all(solved, runs))
        return [run.answer for run in (runs if is_done else runs[:-1])]

    def _run_all(self, solved: list[Solved], runs: list[Run]) -> bool:
        with quietly() as printed:
            for case, _ in solved:
                runs.append(run := Run())
                try:
                    self._run(case, run)
                except (KeyboardInterrupt, OutOfTime) as stop:
                    run.places = places_of(stop)
                    raise
                finally:
                    run.printed = printed.take()
        return True

    def _run(self, case: Case, run: Run) -> None:
        def counted(*arguments: Any) -> Any:
            run.calls += 1
            return self.function(*arguments)

        try:
            run.answer = call(counted, list(case.copied_inputs().values()), case.probes)
        except (Exception, SystemExit) as error:
            run.places = places_of(error)
            where = str(run.places[-1]) if run.places else ""
            run.answer = replace(describe(error, is_own_file), where=where)
