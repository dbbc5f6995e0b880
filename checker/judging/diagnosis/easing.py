"""What a failing case shows when one of its inputs is eased, to 0, 1 or the identity."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from checker.judging.attempts import Attempt, agrees
from checker.judging.diagnosis.codes import Code, Finding
from checker.judging.diagnosis.naming import listed
from checker.judging.diagnosis.series import as_numbers
from checker.model.answers import Output
from checker.model.cases import Case
from checker.numeric.comparison import Tolerance

_EXACT = Tolerance(relative=1e-13, of_largest=0.0)


@dataclass(frozen=True)
class Easing:
    """The cases `base` and `eased` differ only in one input."""

    name: str
    label: str
    base: int
    eased: int
    # The marked cases in which the input has the eased value anyway.
    alike: tuple[int, ...]


def easings_of(cases: Sequence[Case]) -> list[Easing]:
    marked = [case for case in cases if case.is_marked]
    easings = []
    for number, case in enumerate(cases):
        if case.is_marked or not case.label:
            continue
        name = case.label.partition(" ")[0]
        alike = tuple(n for n, other in enumerate(marked) if _is_eased(other, case, name))
        others = [other for other in case.inputs if other != name]
        bases = (
            n
            for n, other in enumerate(marked)
            if other.sizes == case.sizes
            and all(_same(other.inputs[key], case.inputs[key]) for key in others)
            and np.shape(other.inputs[name]) == np.shape(case.inputs[name])
        )
        # With one input only, nothing marks out the base, and easing would leave nothing to test.
        if others and (base := next(bases, None)) is not None:
            easings.append(Easing(name, case.label, base, number, alike))
    return easings


def ignored_input(
    subject: str,
    output: Output,
    easings: Sequence[Easing],
    expected: Sequence[dict[str, Any]],
    attempts: Sequence[Attempt],
) -> Finding | None:
    def is_ignored(easing: Easing) -> bool:
        before, after = (attempts[n].values.get(output.name) for n in (easing.base, easing.eased))
        should, now_should = (expected[n][output.name] for n in (easing.base, easing.eased))
        return (
            output.name in attempts[easing.base].faults
            and is_telling(before)
            and agrees(after, before, _EXACT)
            and not agrees(now_should, should, output.tolerance)
        )

    if not (names := [easing.name for easing in easings if is_ignored(easing)]):
        return None
    sentence = f"{subject} stays the same when {listed(names, 'or')} changes, but it should not."
    return Finding(Code.IGNORED_INPUT, f"{sentence} Ask where {listed(names)} should come in.")


def right_when_eased(
    subject: str, easings: Sequence[Easing], passes: Sequence[bool], tells: Callable[[int], bool]
) -> Finding | None:
    found = [
        easing
        for easing in easings
        if passes[easing.eased]
        and tells(easing.eased)
        and not passes[easing.base]
        and all(passes[number] for number in easing.alike)
    ]
    if not found:
        return None
    when = ", or when ".join(easing.label for easing in found)
    names = listed(easing.name for easing in found)
    advice = f"Check how {names} {'come' if found[1:] else 'comes'} in."
    return Finding(
        Code.ONE_INPUT, f"{subject} becomes right on a failing case when {when}. {advice}"
    )


def is_telling(value: Any) -> bool:
    """A 0, a 1 or a count can be right by accident."""
    numbers = as_numbers(value, value)
    return numbers is not None and bool(
        (np.isfinite(numbers) & (numbers != np.round(numbers))).any()
    )


def _is_eased(case: Case, eased: Case, name: str) -> bool:
    return _same(case.inputs[name], eased.inputs[name])


def _same(first: Any, second: Any) -> bool:
    if isinstance(first, np.ndarray):
        return bool(np.array_equal(first, second))
    return agrees(first, second, _EXACT)
