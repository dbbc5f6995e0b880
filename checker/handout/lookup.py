"""Whether a table of a pack's stored values would pass for an answer."""

import json
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from checker.judging.attempts import agrees
from checker.judging.judge import Judge
from checker.model.answers import Output
from checker.model.cases import Case
from checker.runtime.wire import encode

# Past this share on the class's seed, another seed might draw stored cases alone.
_MOST_REPEATED = 0.75

Key = Callable[[Case], Any]


def repeats_its_cases(graded: Judge, stored: Judge, ignored: tuple[type, ...] = ()) -> bool:
    """Whether there are so few possible inputs that the stored ones are nearly all of them."""

    def key(case: Case) -> str:
        inputs = [value for value in case.inputs.values() if not isinstance(value, ignored)]
        return _spelled((inputs, case.probes))

    known = {key(case) for case in stored.cases}
    drawn = [case for case, _ in graded.marked if not case.label] or graded.cases
    return sum(key(case) in known for case in drawn) > _MOST_REPEATED * len(drawn)


def tabulated_outputs(graded: Judge, stored: Judge) -> set[str]:
    """The outputs that some table gets right in every graded case."""
    return {
        output.name
        for output in graded.part.outputs
        if any(_table_passes(output, key, graded, stored) for key in _keys(graded))
    }


def _keys(judge: Judge) -> Iterator[Key]:
    yield lambda _: None
    yield lambda case: (case.inputs, case.probes)
    yield lambda case: case.probes
    yield lambda case: [x.shape for x in case.inputs.values() if isinstance(x, np.ndarray)]
    for name in judge.part.parameters:
        yield lambda case, name=name: case.inputs[name]  # type: ignore[misc]


def _table_passes(output: Output, key: Key, graded: Judge, stored: Judge) -> bool:
    values = [expected[output.name] for expected in stored.expected]
    table = dict(zip((_spelled(key(case)) for case in stored.cases), values, strict=True))
    otherwise = _commonest(values)
    return all(
        agrees(table.get(_spelled(key(case)), otherwise), expected[output.name], output.tolerance)
        for case, expected in graded.marked
    )


def _commonest(values: Sequence[Any]) -> Any:
    spellings = [*map(_spelled, values)]
    return values[spellings.index(max(spellings, key=spellings.count))]


def _spelled(value: Any) -> str:
    return json.dumps(_unordered(encode(value)))


def _unordered(data: Any) -> Any:
    if not isinstance(data, list):
        return data
    tag, *items = map(_unordered, data)
    return [tag, *(sorted(items, key=repr) if tag in ("set", "mutable set", "dict") else items)]
