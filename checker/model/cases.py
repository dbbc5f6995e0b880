"""The inputs on which a part is judged."""

import hashlib
import secrets
from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np

from checker.errors import CourseError
from checker.model.answers import CalledAt, note
from checker.model.draws import Draw
from checker.model.part import DRAWN_CASES, Part
from checker.runtime.calls import VARIED_ARGUMENT, Probes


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
        cases.append(drawn_case(part, seed, number, pins, label))
    return sorted(cases, key=lambda case: (_size(case.inputs), sum(case.sizes.values())))


def drawn_cases(part: Part, seed: int, sizes: Mapping[str, int]) -> list[Case]:
    """The cases that are random throughout, but for the given sizes."""
    is_probed = any(note(output.annotation, CalledAt) for output in part.outputs)
    count = part.drawn_cases if part.parameters or is_probed else 1
    return [drawn_case(part, seed, number, sizes) for number in range(count)]


def drawn_case(
    part: Part, seed: int, number: int, pins: Mapping[str, Any], label: str = ""
) -> Case:
    rng = np.random.default_rng(derived_seed(seed, part.name, number))
    return completed(part, Draw(rng, number, part.parameters, pins), pins, label)


def completed(part: Part, draw: Draw, pins: Mapping[str, Any], label: str = "") -> Case:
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
