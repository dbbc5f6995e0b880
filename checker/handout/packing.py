"""Decides what of an own part can be handed out for self-checking, and packs that."""

import inspect
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from checker.handout import lookup, pasting, workings
from checker.handout.declarations import declaration_of
from checker.handout.excerpts import Entangled, Excerpt
from checker.judging.attempts import agrees
from checker.judging.judge import Judge
from checker.model.cases import derived_seed
from checker.model.course import Exercise
from checker.model.helpers import with_all_helpers
from checker.model.packs import DECLARATION_IMPORTS, PackedPart, restore
from checker.model.part import Function, Part
from checker.model.stored import StoredCase, stored_case
from checker.runtime.functions import Oracle

UNCHECKED = "This part has no self-check, which could give its answer away. It is still graded."


class _Unsafe(Exception):
    """The text is for the instructor alone."""


@dataclass(frozen=True)
class Packed:
    part: PackedPart
    # Why it has no self-check, if it has none.
    reason: str = ""


class Packer:
    """`graded` holds the judges of all assigned parts on the class's `seed`, by name."""

    def __init__(self, graded: Mapping[str, Judge], own: Sequence[Exercise], seed: int) -> None:
        self._graded = graded
        self._own = own
        # It is hashed, so the stored cases say nothing of the graded ones.
        self._seed = derived_seed(seed, "pack")

    def pack(self, name: str, outputs_with_points: Sequence[str] = ()) -> Packed:
        graded = self._graded[name]
        declaration = declaration_of(graded.part)
        stored = Judge(graded.exercise, graded.part, self._seed)
        tests = [v.function for v in graded.part.verifiers if v.tests_property]
        pieces = {piece for test in tests for piece in inspect.signature(test).parameters}
        try:
            cases = self._cases(stored, pieces - set(graded.part.parameters))
            if tests:
                source, names = self._tests(stored, tests)
                _expect_unknown_scenarios(graded, stored, cases)
            else:
                source, names = "", []
                _expect_no_table(graded, stored, outputs_with_points)
            packed = PackedPart(name, declaration, cases, source, names)
            _expect_solution_to_pass(packed, stored)
        except _Unsafe as reason:
            cause = str(reason)
        except Exception as error:
            cause = f"it does not work away from its course: {graded.exercise.explain(error)}"
        else:
            return Packed(packed)
        return Packed(PackedPart(name, declaration, unchecked=UNCHECKED), cause)

    def _cases(self, judge: Judge, pieces: set[str]) -> list[StoredCase]:
        if any(isinstance(x, Oracle) for case in judge.cases for x in case.inputs.values()):
            raise _Unsafe("an input is an Oracle, whose code stays with the grader")
        try:
            return [
                stored_case(case, expected, pieces)
                for case, expected in zip(judge.cases, judge.expected, strict=True)
                if not (case.label and self._answers_another(judge.part, expected))
            ]
        except TypeError:
            raise _Unsafe("its cases, or what its test takes of a scenario, are not data") from None

    def _answers_another(self, part: Part, expected: Mapping[str, Any]) -> bool:
        """A part without inputs often asks for a general part's value at the book's numbers."""
        return any(
            agrees(value, other.expected[0][output.name], output.tolerance)
            for other in self._graded.values()
            if other.part is not part and not other.part.parameters and other.expected[0]
            for output in other.part.outputs
            for value in expected.values()
            if not isinstance(value, bool)
        )

    def _tests(self, judge: Judge, tests: list[Function]) -> tuple[str, list[str]]:
        names = [f"test_{number}" for number in range(len(tests))]
        excerpt = Excerpt(names)
        try:
            source = "\n\n\n".join(map(excerpt.add, tests, names))
        except Entangled as problem:
            raise _Unsafe(f"its property test {problem}") from None
        for helper in excerpt.helpers:
            uses = f"its property test uses {helper.__name__}"
            for shared in filter(self._makings.__contains__, with_all_helpers(helper)):
                raise _Unsafe(f"{uses}, which helps to compute {self._makings[shared]}")
            if answered := pasting.answered_by(helper, self._graded.values()):
                raise _Unsafe(f"{uses}, which is an answer to {answered}")
        others = [other.part for other in self._graded.values() if any(other.expected)]
        if expression := workings.giveaway(judge, source, names, others):
            raise _Unsafe(f"its property test works out an answer, in `{expression}`")
        return source, names

    @cached_property
    def _makings(self) -> dict[Function, str]:
        return pasting.makings_of_answers(self._own)


def _expect_unknown_scenarios(graded: Judge, stored: Judge, cases: list[StoredCase]) -> None:
    pieces = [piece for case in cases for piece in case.context.values()]
    # A target's own points would pass for draws, whatever their number and generator.
    ignored = (int, np.random.Generator) if any(piece.is_target for piece in pieces) else ()
    if pieces and lookup.repeats_its_cases(graded, stored, ignored):
        raise _Unsafe(
            "it has few possible inputs, so the stored scenarios would be the graded ones"
        )


def _expect_no_table(graded: Judge, stored: Judge, outputs_with_points: Sequence[str]) -> None:
    if lookup.repeats_its_cases(graded, stored):
        inputs = "few possible inputs" if graded.part.parameters else "no inputs"
        raise _Unsafe(f"it has {inputs}, so the stored values would be the answer")
    tabulated = lookup.tabulated_outputs(graded, stored)
    if len(tabulated) == len(graded.part.outputs) or tabulated & set(outputs_with_points):
        raise _Unsafe(f"a table of the stored values gets {', '.join(sorted(tabulated))} right")


def _expect_solution_to_pass(packed: PackedPart, original: Judge) -> None:
    namespace: dict[str, Any] = {"__name__": __name__}
    exec(DECLARATION_IMPORTS + packed.declaration, namespace)
    restore(part := namespace[packed.name], packed)
    assert original.part.solve
    verdict = Judge(original.exercise, part, 0).judge_function(original.part.solve)
    if not verdict.passed:
        raise _Unsafe(f"away from its course, the solution would fail it: {verdict.message}")
