"""Chooses the one thing to say about a failure."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from checker.judging.attempts import Attempt
from checker.judging.diagnosis import calls, extremes, gathering
from checker.judging.diagnosis.codes import WEAK, Code, Finding
from checker.judging.diagnosis.conditions import Patterns, patterns_of
from checker.judging.diagnosis.discrete import of_discrete
from checker.judging.diagnosis.naming import listed
from checker.judging.diagnosis.series import Target
from checker.judging.diagnosis.sizes import Sizes, sizes_of
from checker.judging.diagnosis.values import Values
from checker.judging.wording import capitalised
from checker.model.answers import Output
from checker.model.cases import Case
from checker.model.part import Part


class Diagnoser:
    """Serves one judge. What it works out from the cases alone, it keeps for the next student."""

    def __init__(
        self, part: Part, cases: Sequence[Case], marked: Sequence[tuple[Case, dict[str, Any]]]
    ) -> None:
        self._part = part
        self._all_cases = cases
        self._marked = marked
        self._cases = [case for case, _ in marked]
        self._expected = [expected for _, expected in marked]
        self._targets: dict[str, Target | None] = {}

    def diagnose(
        self, answers: Sequence[Any], attempts: Sequence[Attempt], unmarked: Sequence[Attempt]
    ) -> Finding | None:
        """`answers` and `attempts` are those of the marked cases, of which some have failed."""
        if any(attempt.deviations for attempt in attempts):
            return None  # Which of a sampler's cases fail is largely chance.
        with np.errstate(all="ignore"):
            found = calls.wrong_signature(self._part, attempts) or calls.no_return(answers)
            if found:
                return found
            if self._expected[0]:
                return self._of_outputs(answers, attempts, unmarked)
            return self._of_property(attempts, unmarked)

    def _of_property(
        self, attempts: Sequence[Attempt], unmarked: Sequence[Attempt]
    ) -> Finding | None:
        values = gathering.values_of_property(self._cases, attempts, self._sizes)
        found = (
            (values and values.relation())
            or self._of_cases(attempts, unmarked)
            or (values and values.symptom())
        )
        return found._replace(sentence=capitalised(found.sentence)) if found else None

    def _of_outputs(
        self, answers: Sequence[Any], attempts: Sequence[Attempt], unmarked: Sequence[Attempt]
    ) -> Finding | None:
        outputs = self._part.outputs
        wrong = [output for output in outputs if any(output.name in a.faults for a in attempts)]
        if len(outputs) == 1:
            wrong = outputs
        elif any(attempt.raised or "" in attempt.faults for attempt in attempts):
            return self._of_cases(attempts, unmarked)
        if found := calls.swapped_outputs(self._part, answers, self._expected, wrong):
            return found
        values = [self._values(output, attempts) for output in wrong]
        findings = [each.relation() if each else None for each in values]
        if not all(findings) and (found := self._of_cases(attempts, unmarked)):
            return self._with_right_outputs(found, wrong)
        for number, (output, each) in enumerate(zip(wrong, values, strict=True)):
            findings[number] = (
                findings[number]
                or self._of_output_alone(output, attempts, unmarked)
                or (each.symptom() if each else None)
            )
        return self._combined(wrong, findings)

    def _combined(self, wrong: list[Output], findings: list[Finding | None]) -> Finding | None:
        """A code stands for the whole failure, so each wrong output must be accounted for."""
        found = [*filter(None, findings)]
        specific = [finding for finding in found if finding.code not in WEAK]
        if len(specific) == len(wrong) or (len(wrong) == 1 and found):
            text = _joined(found)
            return self._with_right_outputs(Finding(found[0].code, text), wrong)
        if not specific and len(wrong) == len(self._part.outputs):
            return None
        names = listed(output.name for output in wrong)
        sentence = f"The mistake is in {names}. {_joined(specific)}".strip()
        return self._with_right_outputs(Finding(Code.WRONG_OUTPUT, sentence), wrong)

    def _with_right_outputs(self, found: Finding, wrong: list[Output]) -> Finding:
        if not (right := [output.name for output in self._part.outputs if output not in wrong]):
            return found
        praise = f"Your {listed(right)} {'are' if len(right) > 1 else 'is'} right."
        return found._replace(sentence=f"{praise} {found.sentence}")

    def _of_cases(self, attempts: Sequence[Attempt], unmarked: Sequence[Attempt]) -> Finding | None:
        """What the failing cases have in common."""
        return (
            extremes.underflow(self._cases, self._expected, attempts)
            or extremes.edge_case(self._cases, attempts)
            or self._condition("It", [*attempts, *unmarked], lambda attempt: attempt.is_right)
        )

    def _of_output_alone(
        self, output: Output, attempts: Sequence[Attempt], unmarked: Sequence[Attempt]
    ) -> Finding | None:
        name, subject = output.name, self._subject(output)
        found = self._condition(
            subject, [*attempts, *unmarked], lambda a: name in a.values and name not in a.faults
        )
        if found or not isinstance(self._expected[0][name], bool | frozenset):
            return found
        got = [attempt.values.get(name) for attempt in attempts]
        return of_discrete(subject, got, [expected[name] for expected in self._expected])

    def _condition(
        self, subject: str, attempts: Sequence[Attempt], passes: Callable[[Attempt], bool]
    ) -> Finding | None:
        pattern = bytes(map(passes, attempts))
        if not any(pattern) or not (found := self._patterns.get(pattern)):
            return None
        return found._replace(sentence=f"{subject} {found.sentence}")

    def _values(self, output: Output, attempts: Sequence[Attempt]) -> Values | None:
        if output.name not in self._targets:
            target = gathering.target_of(self._part, output, self._marked, self._sizes)
            self._targets[output.name] = target
        if (target := self._targets[output.name]) is None:
            return None
        subject = self._subject(output)
        return gathering.values_of_output(subject, output, target, self._marked, attempts)

    def _subject(self, output: Output) -> str:
        return gathering.subject_of(self._part, output, output.position in self._cases[0].probes)

    @cached_property
    def _sizes(self) -> Sizes:
        return sizes_of(self._part, self._all_cases)

    @cached_property
    def _patterns(self) -> Patterns:
        return patterns_of(self._all_cases, self._sizes)


def _joined(findings: Sequence[Finding]) -> str:
    """The findings on several outputs, with no piece of advice given twice."""
    sentences = (s for finding in findings for s in finding.sentence.rstrip(".").split(". "))
    return " ".join(f"{sentence}." for sentence in dict.fromkeys(sentences))
