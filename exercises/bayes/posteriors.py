"""What the samplers of this chapter share: their sizes, and the law that judges their draws."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

import numpy as np

from checker.model import Array, Draw, data, generators
from checker.numeric import Deviation, Target, WeightedPoints, WeightedSample

# Errors are pooled, so power depends on CASES × WORTH, while each case costs an integral and a
# burn-in. These put a mean that is off by a fifth of a deviation 15 standard errors away.
CASES = 6
WORTH = 1_000
DRAWS = 3_000

Count = Annotated[int, data("whole number", lambda draw: DRAWS)]
Rng = Annotated[np.random.Generator, generators()]


@dataclass
class Posterior:
    """A law that is integrated when it is first needed. `names` are those of its columns."""

    integrate: Callable[[], WeightedPoints]
    names: Sequence[str]

    @cached_property
    def law(self) -> WeightedPoints:
        return self.integrate()

    @cached_property
    def _target(self) -> Target:
        return Target(self.law, self.names)

    def judge(self, draws: Array, n: int, worth: int | None = WORTH) -> list[Deviation]:
        return self._target.judge(draws, n, worth)


def reparametrised(sample: WeightedSample, columns: Sequence[Array]) -> WeightedSample:
    """The same weighted draws, in other coordinates."""
    with np.errstate(divide="ignore"):
        return WeightedSample(np.column_stack(columns), np.log(sample.shares))


def indexed(name: str, count: int) -> list[str]:
    return [f"{name}[{index}]" for index in range(count)]


def own_generator(draw: Draw) -> np.random.Generator:
    """For an integral that is taken later, after the case's other inputs are drawn."""
    return np.random.default_rng(int(draw.rng.integers(2**62)))
