"""What failing cases show when one of their inputs is eased, to 0, 1 or the identity."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from checker.judging.attempts import Attempt, agrees
from checker.judging.diagnosis.codes import Code, Finding
from checker.judging.diagnosis.naming import listed
from checker.judging.diagnosis.series import as_numbers
from checker.model.answers import Output
from checker.model.cases import Case
from checker.numeric.arrays import Array
from checker.numeric.comparison import Tolerance, same_shape

_EXACT = Tolerance(relative=1e-13, of_largest=0.0)
# A change shows only if it is this many times the tolerance.
_CLEAR = 1e3
# At an extreme scale, even a general mistake can hide below the tolerance.
_FEW = 0.2


@dataclass
class Easing:
    """One input, and the pairs of cases (base, eased) that differ in nothing else."""

    name: str
    label: str
    pairs: list[tuple[int, int]] = field(default_factory=list)
    # The marked cases in which the input has the eased value anyway.
    alike: set[int] = field(default_factory=set)

    def holds(self, passes: Sequence[bool], test: Callable[[int, int], bool]) -> bool:
        """Whether every base fails, and the test holds for every pair."""
        return bool(self.pairs) and all(not passes[b] and test(b, eased) for b, eased in self.pairs)


def easings_of(cases: Sequence[Case]) -> list[Easing]:
    marked = [case for case in cases if case.is_marked]
    easings: dict[str, Easing] = {}
    for number, case in enumerate(cases):
        if case.is_marked or not case.label:
            continue
        name = case.label.partition(" ")[0]
        easing = easings.setdefault(name, Easing(name, case.label))
        for at, other in enumerate(marked):
            if _same(other.inputs[name], case.inputs[name]):
                easing.alike.add(at)
            elif other.sizes == case.sizes and _differ_only_in(name, other, case):
                easing.pairs.append((at, number))
    return [*easings.values()]


def is_general(cases: Sequence[Case], passes: Sequence[bool]) -> bool:
    """Whether the ordinary cases fail, nearly all, so that two of them can speak for the rest."""
    ordinary = [
        passed
        for case, passed in zip(cases, passes, strict=True)
        if case.is_marked and not case.label and 1 not in case.sizes.values()
    ]
    return sum(ordinary) <= _FEW * len(ordinary)


def right_when_eased(
    subject: str, easings: Sequence[Easing], passes: Sequence[bool], tells: Callable[[int], bool]
) -> Finding | None:
    labels = [
        easing.label
        for easing in easings
        if easing.holds(passes, lambda _, eased: passes[eased] and tells(eased))
        and all(passes[number] for number in easing.alike)
    ]
    if not labels:
        return None
    sentence = f"{subject} turns right when {', or when '.join(labels)}."
    advice = "Look at the piece of your formula that then drops out or simplifies."
    return Finding(Code.RIGHT_WHEN_EASED, f"{sentence} {advice}")


def is_telling(value: Any) -> bool:
    """A 0, a 1 or a count can be right by accident."""
    numbers = as_numbers(value, value)
    return numbers is not None and bool((np.isfinite(numbers) & (numbers % 1 != 0)).any())


class Responses:
    """How one output, the student's and the right one, responds to each eased input."""

    def __init__(
        self,
        output: Output,
        easings: Sequence[Easing],
        expected: Sequence[dict[str, Any]],
        attempts: Sequence[Attempt],
    ) -> None:
        self._tolerance = output.tolerance
        self._easings = easings
        self._passes = [output.name not in attempt.faults for attempt in attempts]
        self._got: dict[int, Array] = {}
        self._right: dict[int, Array] = {}
        for number in {n for easing in easings for pair in easing.pairs for n in pair}:
            like = expected[number][output.name]
            got, right = (
                as_numbers(attempts[number].values.get(output.name), like),
                as_numbers(like, like),
            )
            if got is not None and right is not None and right.size and same_shape(got, right):
                self._got[number], self._right[number] = got.reshape(right.shape), right

    def ignored_input(self, subject: str) -> Finding | None:
        def is_ignored(base: int, eased: int) -> bool:
            got = self._got[base]
            return _same(got, self._got[eased]) and is_telling(got) and self._moves(base, eased)

        if not (names := self._inputs_where(is_ignored)):
            return None
        sentence = (
            f"{subject} stays the same when {listed(names, 'or')} changes, but it should not."
        )
        return Finding(Code.IGNORED_INPUT, f"{sentence} Ask where {listed(names)} should come in.")

    def other_terms(self, subject: str) -> Finding | None:
        """The error, as a difference or as a ratio, depends on some inputs and not on others."""
        for piece, drift in (("term", self._drift_of_difference), ("factor", self._drift_of_ratio)):
            cleared, suspects = self._cleared_and_suspects(drift)
            if cleared and suspects:
                sentence = (
                    f"{subject} is off by a {piece} that changes with {listed(suspects)}, "
                    f"but not with {listed(cleared, 'or')}."
                )
                return Finding(Code.SOME_TERMS, f"{sentence} Look for such a {piece}.")
        return None

    def _cleared_and_suspects(
        self, drift: Callable[[int, int], float]
    ) -> tuple[list[str], list[str]]:
        def is_cleared(base: int, eased: int) -> bool:
            is_off = self._is_clear(self._got[base], self._right[base])
            return drift(base, eased) <= 1 and is_off and self._moves(base, eased)

        cleared = self._inputs_where(is_cleared)
        return cleared, cleared and self._inputs_where(lambda *pair: drift(*pair) > 1)

    def _drift_of_difference(self, base: int, eased: int) -> float:
        """How far the error moves, in units of the tolerance."""
        before, after = (self._got[n] - self._right[n] for n in (base, eased))
        return float((np.abs(after - before) / (self._slack(base) + self._slack(eased))).max())

    def _drift_of_ratio(self, base: int, eased: int) -> float:
        before, after = (self._got[n] / self._right[n] for n in (base, eased))
        doubt = sum(self._slack(n) / np.abs(self._right[n]) for n in (base, eased))
        return float((np.abs(after / before - 1) / doubt).max())

    def _inputs_where(self, test: Callable[[int, int], bool]) -> list[str]:
        def is_readable_and_holds(base: int, eased: int) -> bool:
            got = self._got
            is_readable = base in got and eased in got and got[base].shape == got[eased].shape
            return is_readable and test(base, eased)

        return [e.name for e in self._easings if e.holds(self._passes, is_readable_and_holds)]

    def _moves(self, base: int, eased: int) -> bool:
        return self._is_clear(self._right[eased], self._right[base])

    def _is_clear(self, value: Array, right: Array) -> bool:
        return bool((np.abs(value - right) > _CLEAR * self._tolerance.allowance(right)).any())

    def _slack(self, number: int) -> Array:
        return np.asarray(
            self._tolerance.allowance(self._right[number]) + 1e-12 * np.abs(self._got[number])
        )


def _differ_only_in(name: str, first: Case, second: Case) -> bool:
    others = (key for key in first.inputs if key != name)
    are_alike = all(_same(first.inputs[key], second.inputs[key]) for key in others)
    return are_alike and _same(first.probes, second.probes)


def _same(first: Any, second: Any) -> bool:
    if isinstance(first, np.ndarray):
        return bool(np.array_equal(first, second))
    return agrees(first, second, _EXACT)
