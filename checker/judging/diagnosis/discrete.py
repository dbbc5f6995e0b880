"""Answers that are yes or no, or sets."""

from collections.abc import Sequence
from typing import Any

from checker.judging.diagnosis.codes import Code, Finding

# A coin would err on one side only, this many times, once in a hundred.
_MIN_FAILURES = 8


def of_discrete(subject: str, got: Sequence[Any], right: Sequence[Any]) -> Finding | None:
    failures = [(ours, its) for ours, its in zip(got, right, strict=True) if ours != its]
    if all(isinstance(value, bool) for value in (*got, *right)):
        return _of_truths(subject, got, right, failures)
    if len(failures) < 2 or not all(isinstance(value, frozenset) for value in (*got, *right)):
        return None
    if all(ours < its for ours, its in failures):
        sentence = "holds nothing that it should not, but leaves members out."
        return Finding(Code.MEMBERS, f"{subject} {sentence} Look for a rule that is missing.")
    if all(ours > its for ours, its in failures):
        sentence = "holds all that it should, and more."
        return Finding(Code.MEMBERS, f"{subject} {sentence} Look for a rule that lets in too much.")
    return None


def _of_truths(
    subject: str, got: Sequence[bool], right: Sequence[bool], failures: list[tuple[bool, bool]]
) -> Finding | None:
    if len(set(right)) < 2:
        return None
    if len(set(got)) == 1:
        sentence = f"is {got[0]} throughout, but it should depend on the inputs."
        return Finding(Code.CONSTANT_RESULT, f"{subject} {sentence}")
    if len(failures) == len(right) >= _MIN_FAILURES:
        return Finding(Code.COMPLEMENT, f"{subject} is always the opposite of what it should be.")
    if len(failures) >= _MIN_FAILURES and len(set(failures)) == 1:
        ours, its = failures[0]
        sentence = f"is only ever wrong by being {ours} where it should be {its}."
        advice = f"Look for a condition for {its} that is missing."
        return Finding(Code.ONE_SIDED, f"{subject} {sentence} {advice}")
    return None
