"""What `check(f)` gives back."""

import functools
from textwrap import indent
from typing import Any, Self

from checker.judging.verdict import Status, Verdict
from checker.model.part import Function
from checker.notebook.display import is_typeset, show
from checker.notebook.failing_case import FailingCase, failing_case
from checker.notebook.hints import hints_for
from checker.notebook.trial import Run, Trial
from checker.reports import self_check


class Checked:
    """The function, to be called as before. It is true if it passed; `verdict` says why not."""

    def __init__(self, function: Function, verdict: Verdict, trial: Trial | None = None) -> None:
        functools.update_wrapper(self, function, updated=())
        self.verdict = verdict
        self._function = function
        self._trial = trial
        self._hints_given = 0

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self._function(*arguments, **keywords)

    def __getattr__(self, name: str) -> Any:
        """Such as `cache_clear`, which is still there in grading."""
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._function, name)

    def __bool__(self) -> bool:
        return self.verdict.passed

    def __repr__(self) -> str:
        return f"<{self.verdict.part}: {self.verdict.status}>"

    def _ipython_display_(self) -> None:
        """`check` has shown the verdict already."""

    @property
    def was_interrupted(self) -> bool:
        return self._trial is not None and self._trial.was_interrupted

    @property
    def inputs(self) -> dict[str, Any]:
        """The failing input, by parameter and in order. It is empty if nothing failed."""
        return self._failing().inputs

    @property
    def returned(self) -> Any:
        """What the function gave for `inputs`, or None if it raised."""
        return self._failing().returned

    @property
    def expected(self) -> Any:
        """The right answer for `inputs`, or None where many answers are right."""
        return self._failing().expected

    @property
    def points(self) -> dict[str, list[Any]]:
        """Where each returned function was called. `returned` and `expected` hold its values."""
        return self._failing().points

    def rerun(self) -> Any:
        """Call the function on `inputs`, with its printing and exceptions left alone."""
        if self.verdict.case is None:
            raise ValueError(f"{self.verdict.part} has no failing input.")
        return self._function(*self.inputs.values())

    def hint(self) -> None:
        """Show the next hint."""
        hints, number = self._hints, self._hints_given + 1
        if number <= len(hints):
            self._hints_given = number
            label, text = f"Hint {number} of {len(hints)}.", hints[number - 1]
        elif self.verdict.passed:
            label, text = "No hint is needed:", f"{self.verdict.part} passes."
        else:
            cause = self.verdict.finding or self.verdict.summary
            label, text = "There are no more hints.", "" if hints else cause
        show(f"{label} {text}".strip(), "hint.html", label=label, text=text)

    @functools.cached_property
    def _hints(self) -> list[str]:
        if self._trial is None or self.verdict.diagnosis in ("signature", "called_part"):
            return []
        return hints_for(self._trial, self.verdict)

    def _failing(self) -> FailingCase:
        has_one = self._trial is not None and self.verdict.case is not None
        return failing_case(self._trial) if self._trial and has_one else FailingCase()

    def show(self) -> Self:
        """Show the verdict."""
        verdict, run = self.verdict, self._trial.shown_run if self._trial else Run()
        places = run.places if verdict.status in (Status.ERROR, Status.TIMEOUT) else []
        which = "this" if verdict.inputs else "the first"
        lines = []
        if len(places) > 1:
            lines += ["It got there through:", *(f"  {place}" for place in places)]
        if run.printed:
            lines += [f"It printed, on {which} input:", indent(run.printed, "  ")]
        if verdict.inputs:
            lines.append("To debug: check.last.inputs, .returned, .expected and .rerun()")
        # Plain text has nothing to click, so a recognised slip is told at once.
        self._hints_given = int(bool(verdict.hint and self._hints) and not is_typeset())
        if len(self._hints) > self._hints_given:
            lines.append("For a hint: check.hint()")
        text = "\n".join(
            [self_check.of_verdict(verdict).rstrip(), indent("\n".join(lines), "    ")]
        )
        values = {"places": places, "printed": run.printed, "which": which, "hints": self._hints}
        show(text.rstrip(), "verdict.html", verdict=verdict, **values)
        return self


def bare(function: Any) -> Any:
    """The student's own function, without what `@check` put round it."""
    return function._function if isinstance(function, Checked) else function
