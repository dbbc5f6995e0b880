"""The inputs on which a part is judged."""

import hashlib
import secrets
from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np

from checker.errors import CourseError
from checker.model.answers import CalledAt, note
from checker.model.draws import Draw, Structure
from checker.model.part import DRAWN_CASES, Part
from checker.runtime.calls import VARIED_ARGUMENT, Probes

# The planned cases whose sizes are all 2, and all 3.
_STRUCTURED_NUMBERS = (2, 4)


@dataclass(frozen=True)
class Case:
    inputs: dict[str, Any]
    probes: Probes
    sizes: dict[str, int]
    # The pieces of the scenarios behind the inputs. Students never see them.
    context: dict[str, Any]
    label: str = ""
    # An unmarked case only helps to explain a failure on the others.
    is_marked: bool = True

    def copied_inputs(self) -> dict[str, Any]:
        """Each call gets its own, so that changing an argument in place harms nothing."""
        return deepcopy(self.inputs)


def fresh_seed() -> int:
    return secrets.randbits(128)


def derived_seed(seed: int, *purpose: object) -> int:
    """A seed for one purpose. It is hashed, so that what it draws reveals nothing of `seed`."""
    return int.from_bytes(hashlib.sha256(ascii((seed, *purpose)).encode()).digest()[:16])


def cases_for(part: Part, seed: int) -> list[Case]:
    """All of a part's cases, smallest first, so that the first failure is the easiest to read."""
    cases = drawn_cases(part, seed, {})
    for number, (label, pins) in enumerate(
        part.pinned_cases, start=max(DRAWN_CASES, part.drawn_cases)
    ):
        cases.append(_draw(part, seed, number, pins, label))
    return sorted(cases, key=lambda case: (_size(case.inputs), sum(case.sizes.values())))


def drawn_cases(part: Part, seed: int, sizes: Mapping[str, int]) -> list[Case]:
    """The cases that are random throughout, but for the given sizes."""
    is_probed = any(note(output.annotation, CalledAt) for output in part.outputs)
    count = part.drawn_cases if part.parameters or is_probed else 1
    return [_draw(part, seed, number, sizes) for number in range(count)]


def unmarked_cases(part: Part, seed: int) -> list[Case]:
    """Cases with diagonal matrices, and with commuting ones, if the part has such inputs.

    They decide no verdict: no author planned them, and an answer there may be pure rounding.
    """
    if part.seconds or part.drawn_cases < DRAWN_CASES:
        return []
    cases: list[Case] = []
    structures: tuple[Structure, ...] = ("diagonal", "commuting")
    for structure, number in product(structures, _STRUCTURED_NUMBERS):
        rng = np.random.default_rng(derived_seed(seed, part.name, structure, number))
        draw = Draw(rng, number, part.parameters, {}, structure)
        try:
            case = _completed(part, draw, {})
        except Exception:
            break  # An author's own sampler need not cope with such matrices.
        if not draw.structured:
            break
        cases.append(replace(case, is_marked=False))
    return cases


def _draw(part: Part, seed: int, number: int, pins: Mapping[str, Any], label: str = "") -> Case:
    rng = np.random.default_rng(derived_seed(seed, part.name, number))
    return _completed(part, Draw(rng, number, part.parameters, pins), pins, label)


def _completed(part: Part, draw: Draw, pins: Mapping[str, Any], label: str = "") -> Case:
    for name in filter(part.parameters.__contains__, pins):
        draw[name]
    inputs = {name: draw[name] for name in part.parameters}
    probes = {
        output.position: [tuple(map(draw, calls.arguments)) for _ in range(calls.times)]
        for output in part.outputs
        if (calls := note(output.annotation, CalledAt))
    }
    if part.varied is not None:
        probes[VARIED_ARGUMENT] = [(part.varied,)]
    if label and (unknown := sorted(draw.unused_pins - draw.sizes.keys())):
        raise CourseError(f"{part.name} has no input or size called {', '.join(unknown)}.")
    return Case(inputs, probes, draw.sizes, draw.context, label)


def _size(value: Any) -> int:
    if isinstance(value, dict):
        return sum(map(_size, value.values()))
    if isinstance(value, list | tuple | set | frozenset):
        return sum(map(_size, value))
    return value.size if isinstance(value, np.ndarray) else 1
