"""Cases that help to explain a failure, as a tutor's "now try it with the mean at 0" does.

They decide no verdict: no author planned them, and an answer there may be pure rounding.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np

from checker.model.cases import Case, completed, derived_seed, drawn_case
from checker.model.draws import Draw, Structure
from checker.model.part import DRAWN_CASES, Part

# The planned cases whose sizes are all 2, and all 3.
_NUMBERS = (2, 4)


def unmarked_cases(part: Part, seed: int) -> list[Case]:
    """The structured cases, which have no label, and then the eased ones, which have."""
    if part.seconds or part.drawn_cases < DRAWN_CASES or not part.parameters:
        return []
    bases = [drawn_case(part, seed, number, {}) for number in _NUMBERS]
    if any(isinstance(value, np.random.Generator) for value in bases[0].inputs.values()):
        return []
    cases = [*_structured(part, seed)]
    # Easing an only input would leave nothing to test, and a verifier may not expect it at all.
    has_others = len(part.signature) > 1 or bases[0].probes
    if has_others and not any(verifier.tests_property for verifier in part.verifiers):
        cases += [case for base in bases for case in _eased(part, base)]
    return [replace(case, is_marked=False) for case in cases]


def _structured(part: Part, seed: int) -> Iterator[Case]:
    """With diagonal matrices, and with commuting ones, if the part draws square matrices."""
    structures: tuple[Structure, ...] = ("diagonal", "commuting")
    for structure, number in product(structures, _NUMBERS):
        rng = np.random.default_rng(derived_seed(seed, part.name, structure, number))
        draw = Draw(rng, number, part.parameters, {}, structure)
        try:
            case = completed(part, draw, {})
        except Exception:
            return  # An author's own sampler need not cope with such matrices.
        if not draw.structured:
            return
        yield case


def _eased(part: Part, base: Case) -> Iterator[Case]:
    """A marked case again, with one input at a value that makes it drop out of most formulas."""
    for name, inputs in part.parameters.items():
        value = base.inputs[name]
        if inputs.neutral is None or not isinstance(value, float | np.ndarray):
            continue
        words, neutral = inputs.neutral.words, inputs.neutral.like(np.asarray(value))
        if not np.array_equal(neutral, value):
            eased = neutral if isinstance(value, np.ndarray) else float(neutral)
            yield replace(base, inputs=base.inputs | {name: eased}, label=f"{name} {words}")
