"""The case on which a function failed, as Python objects to debug with."""

from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

from checker.judging.attempts import agrees, probe_points, read_answer
from checker.model.answers import is_named_tuple
from checker.notebook.trial import Trial
from checker.runtime.calls import Raised
from checker.runtime.plain import Sampled


@dataclass(frozen=True)
class FailingCase:
    inputs: dict[str, Any] = field(default_factory=dict)
    returned: Any = None
    expected: Any = None
    # For each output that is a function: where it was called.
    points: dict[str, list[Any]] = field(default_factory=dict)


def failing_case(trial: Trial) -> FailingCase:
    """A fresh copy, so that a generator among the inputs always starts where it did."""
    if (number := trial.verdict.case) is None:
        return FailingCase()
    part, (case, outputs), run = trial.judge.part, trial.judge.marked[number], trial.shown_run
    returned = None if isinstance(run.answer, Raised) else _with_values(run.answer)
    returns, right = part.annotations["return"], [*outputs.values()]
    is_several = is_named_tuple(returns) and part.varied is None
    expected = None if not right else returns(*right) if is_several else right[0]
    probed = (output for output in part.outputs if output.position in case.probes)
    points = {output.name: probe_points(case, output) for output in probed}
    if part.varied is None:
        return deepcopy(FailingCase(case.inputs, returned, expected, points))
    # The function was called once for each point, and one such call is given.
    (output,), (values,) = part.outputs, points.values()
    at = max(run.calls - 1, 0) if returned is None else 0
    if expected is not None and (got := read_answer(part, run.answer).values):
        pairs = enumerate(zip(got[output.name], expected, strict=False))
        at = next((n for n, pair in pairs if not agrees(*pair, output.tolerance)), 0)
    inputs = {name: case.inputs.get(name, values[at]) for name in part.signature}
    returned, expected = (None if each is None else each[at] for each in (returned, expected))
    return deepcopy(FailingCase(inputs, returned, expected, points))


def _with_values(answer: Any) -> Any:
    """A returned function is known by its values."""
    if isinstance(answer, Sampled):
        return list(answer.values)
    if isinstance(answer, list) and any(isinstance(item, Sampled) for item in answer):
        return tuple(map(_with_values, answer))
    return answer
