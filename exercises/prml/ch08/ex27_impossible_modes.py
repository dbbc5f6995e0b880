"""The marginal modes can be jointly impossible.

Two variables x and y each take the values 0, 1 and 2. Let x̂ maximise p(x), and ŷ maximise p(y).
Build a joint distribution with p(x̂, ŷ) = 0.

Return it as a 3×3 table p[x, y] of non-negative entries that sum to 1, to within 1e-9. In each
marginal, the largest value must exceed the other two by at least 1e-3. The entry at (x̂, ŷ) must
be exactly 0. Any such table is right.
"""

from typing import Annotated

import numpy as np

from checker.model import Matrix, data, part
from checker.numeric import expect
from exercises.prml.ch08.tables import expect_distribution

_LEAST_GAP = 1e-3 - 1e-12


def _impossible_modes(table: Matrix) -> tuple[int, ...]:
    expect(table.shape == (3, 3), "the table should have shape (3, 3)")
    expect_distribution("the table", table)
    marginals = {"p(x)": table.sum(axis=1), "p(y)": table.sum(axis=0)}
    for name, p in marginals.items():
        expect(np.diff(np.sort(p))[-1] >= _LEAST_GAP, f"the maximum of {name} is tied, or nearly")
    modes = tuple(int(p.argmax()) for p in marginals.values())
    expect(table[modes] == 0, f"the entry at the modes {modes} is not 0")
    return modes


@part
def mode_counterexample() -> Matrix:
    """Return such a table."""


@mode_counterexample.verifier
def modes_are_impossible(answer: Matrix) -> None:
    _impossible_modes(answer)


@part
def counterexample_at(
    i: Annotated[int, data("0, 1 or 2", lambda draw: draw.number % 3)],
    j: Annotated[int, data("0, 1 or 2", lambda draw: draw.number // 3 % 3)],
) -> Matrix:
    """Return such a table with x̂ = i and ŷ = j."""


@counterexample_at.verifier
def modes_are_where_asked(answer: Matrix, i: int, j: int) -> None:
    modes = _impossible_modes(answer)
    expect(modes == (i, j), f"the modes are at {modes}, not at {(i, j)}")
