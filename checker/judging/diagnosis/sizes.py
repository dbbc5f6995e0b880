"""The sizes of each case, under names that the student has seen."""

import re
from collections.abc import Sequence

import numpy as np

from checker.model.cases import Case
from checker.model.part import Part

Sizes = dict[str, tuple[int, ...]]


def sizes_of(part: Part, cases: Sequence[Case]) -> Sizes:
    """Each size that varies, once, with its value in every case."""
    stub = " ".join(f"{name} {inputs.description}" for name, inputs in part.signature.items())
    seen = set(re.findall(r"\w+", stub))
    found: Sizes = {}
    for name in cases[0].sizes:
        if name in seen and all(name in case.sizes for case in cases):
            found[name] = tuple(case.sizes[name] for case in cases)
    for name in cases[0].inputs:
        values = [case.inputs[name] for case in cases]
        if all(isinstance(value, np.ndarray) for value in values):
            for axis, lengths in enumerate(zip(*(value.shape for value in values), strict=False)):
                found[f"{name}.shape[{axis}]" if axis else f"len({name})"] = lengths
        elif all(isinstance(value, list | tuple | dict | set | frozenset) for value in values):
            found[f"len({name})"] = tuple(map(len, values))
    first_names = {lengths: name for name, lengths in reversed(found.items())}
    return {
        name: lengths
        for name, lengths in found.items()
        if first_names[lengths] == name and len(set(lengths)) > 1
    }
