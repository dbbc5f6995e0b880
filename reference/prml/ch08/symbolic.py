"""Tables of symbols, on which derivations run the solutions."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np
import sympy as sp

from checker.model import Array
from checker.proof import Proof, Sym


def named(proof: Proof, name: str, table: Array) -> Array:
    """The table with a name for each entry, which keeps later steps short."""
    names = np.empty(table.shape, dtype=object)
    for index in np.ndindex(table.shape):
        names[index] = proof.define(_entry(name, index), table[index])
    return names


def conditional(proof: Proof, name: str, *shape: int) -> Array:
    """A table of symbols whose last axis sums to 1."""
    table = np.empty(shape, dtype=object)
    table[..., :-1] = proof.table(name, *shape[:-1], shape[-1] - 1)
    for row in np.ndindex(shape[:-1]):
        last = (*row, shape[-1] - 1)
        table[last] = proof.define(_entry(name, last), 1 - table[row][:-1].sum())
    return table


def folded(proof: Proof, table: Array) -> Array:
    """The same table, with each sum that has a name replaced by that name."""
    entries = sp.Tuple(*table.ravel())
    for name, meaning in proof.scope.definitions.items():
        if meaning.is_Add:
            entries = entries.xreplace({meaning: name})
    return np.array(entries.args, dtype=object).reshape(table.shape)


def claim_in_steps(
    proof: Proof, title: str, start: Array, steps: Sequence[tuple[str, Array]], answer: Array
) -> None:
    """Claim that `start` equals a solution's `answer`, which the last step should spell out."""
    answer = folded(proof, answer)
    proof.claim(title, start, answer)
    for reason, result in steps:
        proof.step(reason, result)
    if not np.array_equal(answer, steps[-1][1]):
        proof.step("this is the table that the solution returns", answer)


def claim_normalised(
    proof: Proof,
    title: str,
    start: Array,
    steps: Sequence[tuple[str, Array]],
    answer: Array,
    total: str = "Z",
) -> Sym:
    """Claim that `start` is its own total times `answer`, and return the total's name.

    Multiplying by the total spares the prover the factoring of a long denominator.
    """
    name = proof.define(total, steps[-1][1].sum())
    claim_in_steps(proof, title, start, steps, folded(proof, answer) * name)
    return name


def cross_difference(table: Array) -> Sym:
    """The determinant of a 2×2 joint table, which is 0 just when its variables are independent."""
    return table[0, 0] * table[1, 1] - table[0, 1] * table[1, 0]


def exactly(table: Array) -> Array:
    """The decimals as fractions."""
    return np.array([Fraction(str(x)) for x in table.ravel().tolist()]).reshape(table.shape)


def _entry(name: str, index: tuple[int, ...]) -> str:
    return f"{name}_{''.join(map(str, index))}"
