"""Chooses the one thing to say about a failure."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from checker.judging.attempts import Attempt
from checker.judging.diagnosis import calls, easing, extremes, gathering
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
        self, part: Part, cases: Sequence[Case], expected: Sequence[dict[str, Any]]
    ) -> None:
        self._part = part
        self._cases = cases
        self._expected = expected
        self._marked = slice(sum(case.is_marked for case in cases))
        # The marked and the structured cases. The eased ones follow them.
        self._drawn = slice(sum(case.is_marked or not case.label for case in cases))
        self._targets: dict[str, Target | None] = {}

    def diagnose(self, answers: Sequence[Any], attempts: Sequence[Attempt]) -> Finding | None:
        """Some marked attempt has failed. Those at the last unmarked cases may be lacking."""
        answers, marked = answers[self._marked], attempts[self._marked]
        if any(attempt.deviations for attempt in marked):
            return None  # Which of a sampler's cases fail is largely chance.
        if found := calls.wrong_signature(self._part, marked) or calls.no_return(answers):
            return found
        with np.errstate(all="ignore"):
            if self._expected[0]:
                return self._of_outputs(answers, attempts) or calls.shape_error(marked)
            return self._of_property(attempts) or calls.shape_error(marked)

    def _of_property(self, attempts: Sequence[Attempt]) -> Finding | None:
        marked = self._marked
        values = gathering.values_of_property(self._cases[marked], attempts[marked], self._sizes)
        found = (
            (values and values.relation())
            or self._of_cases(attempts)
            or (values and values.symptom())
        )
        return found._replace(sentence=capitalised(found.sentence)) if found else None

    def _of_outputs(self, answers: Sequence[Any], attempts: Sequence[Attempt]) -> Finding | None:
        wrong, marked = self._part.outputs, attempts[self._marked]
        if len(wrong) > 1:
            if any(attempt.raised or "" in attempt.faults for attempt in marked):
                return self._of_cases(attempts)
            wrong = [output for output in wrong if any(output.name in a.faults for a in marked)]
        if found := calls.swapped_outputs(self._part, answers, self._expected[self._marked], wrong):
            return found
        values = [self._values(output, marked) for output in wrong]
        relations = [each.relation() if each else None for each in values]
        if all(relations):
            return self._combined(wrong, relations)
        if found := self._of_cases(attempts, self._subject_of_all(wrong)):
            return self._with_right_outputs(found, wrong)
        findings = [
            relation or self._of_output(output, each, attempts)
            for output, each, relation in zip(wrong, values, relations, strict=True)
        ]
        is_each_told = all(
            found and found.code not in (*WEAK, Code.RIGHT_WHEN_EASED) for found in findings
        )
        if wrong[1:] and not is_each_told and (found := self._when_eased(wrong, attempts)):
            return self._with_right_outputs(found, wrong)
        return self._combined(wrong, findings)

    def _of_cases(self, attempts: Sequence[Attempt], subject: str = "It") -> Finding | None:
        """What the failing cases have in common."""
        marked = self._marked
        return (
            extremes.underflow(self._cases[marked], self._expected[marked], attempts[marked])
            or extremes.edge_case(self._cases[marked], attempts[marked])
            or self._condition(subject, [attempt.is_right for attempt in attempts])
        )

    def _of_output(
        self, output: Output, values: Values | None, attempts: Sequence[Attempt]
    ) -> Finding | None:
        name, subject, marked = output.name, self._subject(output), self._marked
        if found := self._condition(subject, _passes([output], attempts)):
            return found
        if isinstance(self._expected[0][name], bool | frozenset):
            got = [attempt.values.get(name) for attempt in attempts[marked]]
            return of_discrete(subject, got, [right[name] for right in self._expected[marked]])
        symptom = values.symptom() if values else None
        if symptom and symptom.code not in WEAK:
            return symptom
        if not self._can_ease([output], attempts):
            return symptom
        responses = easing.Responses(output, self._easings, self._expected, attempts)
        # Where one input is derived from others, a right answer may well do without it.
        are_free = all(inputs.is_free for inputs in self._part.parameters.values())
        return (
            (responses.ignored_input(subject) if are_free else None)
            or self._when_eased([output], attempts)
            or (None if values and values.is_piecewise() else responses.other_terms(subject))
            or symptom
        )

    def _condition(self, subject: str, passes: list[bool]) -> Finding | None:
        if not any(passes) or not (found := self._patterns.get(bytes(passes[self._drawn]))):
            return None
        return found._replace(sentence=f"{subject} {found.sentence}")

    def _can_ease(self, outputs: list[Output], attempts: Sequence[Attempt]) -> bool:
        is_complete = len(attempts) == len(self._cases)
        return is_complete and easing.is_general(self._cases, _passes(outputs, attempts))

    def _when_eased(self, outputs: list[Output], attempts: Sequence[Attempt]) -> Finding | None:
        if not self._can_ease(outputs, attempts):
            return None

        def tells(number: int) -> bool:
            return any(easing.is_telling(self._expected[number][o.name]) for o in outputs)

        subject = self._subject_of_all(outputs)
        return easing.right_when_eased(subject, self._easings, _passes(outputs, attempts), tells)

    def _combined(self, wrong: list[Output], findings: list[Finding | None]) -> Finding | None:
        """A code stands for the whole failure, so each wrong output must be accounted for."""
        found = [*filter(None, findings)]
        specific = [finding for finding in found if finding.code not in WEAK]
        if len(specific) == len(wrong) or len(wrong) == len(found) == 1:
            return self._with_right_outputs(Finding(found[0].code, _joined(found)), wrong)
        if not specific and len(wrong) == len(self._part.outputs):
            return None
        names = f"{listed(output.name for output in wrong)} {'are' if wrong[1:] else 'is'}"
        sentence = f"Your {names} wrong. {_joined(specific)}".strip()
        return self._with_right_outputs(Finding(Code.WRONG_OUTPUT, sentence), wrong)

    def _with_right_outputs(self, found: Finding, wrong: list[Output]) -> Finding:
        if not (right := [output.name for output in self._part.outputs if output not in wrong]):
            return found
        praise = f"Your {listed(right)} {'are' if right[1:] else 'is'} right."
        return found._replace(sentence=f"{praise} {found.sentence}")

    def _values(self, output: Output, attempts: Sequence[Attempt]) -> Values | None:
        marked = [*zip(self._cases, self._expected, strict=True)][self._marked]
        if output.name not in self._targets:
            self._targets[output.name] = gathering.target_of(
                self._part, output, marked, self._sizes
            )
        if (target := self._targets[output.name]) is None:
            return None
        return gathering.values_of_output(self._subject(output), output, target, marked, attempts)

    def _subject(self, output: Output) -> str:
        return gathering.subject_of(self._part, output, output.position in self._cases[0].probes)

    def _subject_of_all(self, outputs: list[Output]) -> str:
        return "The answer" if outputs[1:] else self._subject(outputs[0])

    @cached_property
    def _sizes(self) -> Sizes:
        return sizes_of(self._part, self._cases[self._drawn])

    @cached_property
    def _patterns(self) -> Patterns:
        return patterns_of(self._cases[self._drawn], self._sizes)

    @cached_property
    def _easings(self) -> list[easing.Easing]:
        return easing.easings_of(self._cases)


def _passes(outputs: list[Output], attempts: Sequence[Attempt]) -> list[bool]:
    names = {output.name for output in outputs}
    return [names <= a.values.keys() and names.isdisjoint(a.faults) for a in attempts]


def _joined(findings: Sequence[Finding]) -> str:
    """The findings on several outputs, with no piece of advice given twice."""
    sentences = (s for finding in findings for s in finding.sentence.rstrip(".").split(". "))
    return " ".join(f"{sentence}." for sentence in dict.fromkeys(sentences))
