"""An objective that goes the wrong way: a bound that falls, or a cost that rises."""

import numpy as np
from numpy.typing import ArrayLike

from checker.numeric.pictures.charts import plot, series
from checker.numeric.pictures.kinds import Plot

_ROUNDING = 1e-9


def trace(
    name: str, values: ArrayLike, *, should_fall: bool = False, ceiling: float = np.inf
) -> Plot | None:
    """The objective after each step, if it ever turns back or passes the log evidence `ceiling`."""
    values = np.asarray(values, dtype=float)
    steps = np.arange(len(values))
    rounding = _ROUNDING * np.abs(values[np.isfinite(values)]).max(initial=0)
    turns = np.diff(values, prepend=values[:1]) * (1 if should_fall else -1) > rounding
    if turns.any():
        at_fault, fault = turns, "rises" if should_fall else "falls"
    elif (at_fault := values > ceiling + rounding).any():
        fault = "exceeds the log evidence"
    else:
        return None
    drawn = [series("yours", "yours", "joined", steps, values)]
    if np.isfinite(ceiling):
        drawn.append(
            series("log evidence", "given", "curve", [-0.2, steps[-1] + 0.2], [ceiling] * 2)
        )
    return plot(
        f"{name} {fault} at step {np.argmax(at_fault)}",
        ("step", name),
        drawn,
        ringed=(steps[at_fault], values[at_fault]),
        ring_label=fault,
        x_counts=True,
    )


def fall_in_one_step(name: str, before: float, yours: float, expected: float) -> Plot | None:
    """For an update that can only raise the objective, if the student's lowers it."""
    if not (yours < before - _ROUNDING * abs(before) and before <= expected):
        return None
    drawn = [
        series("expected update", "expected", "joined", [0, 1], [before, expected]),
        series("your update", "yours", "joined", [0, 1], [before, yours]),
    ]
    title = f"Your update lowers the {name}, which a right one never does"
    return plot(title, ("step", name), drawn, ringed=(1, yours), ring_label="falls", x_counts=True)
