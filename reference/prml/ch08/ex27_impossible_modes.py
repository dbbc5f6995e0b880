from typing import Any

import numpy as np

from checker.model import Array
from checker.proof import Proof, Sym
from exercises.prml.ch08.ex27_impossible_modes import counterexample_at, mode_counterexample
from reference.prml.ch08.symbolic import exactly
from reference.probabilities import normalised


def _cross(ratio: Any) -> Array:
    """All the mass lies in the first row and the first column, but none where they meet."""
    return normalised(np.array([[0, 1, 1], [ratio, 0, 0], [ratio, 0, 0]]))


def _derive_gaps(proof: Proof) -> None:
    r = proof.scalar("r", positive=True)
    table = _cross(r)
    Z = proof.define("Z", 2 + 2 * r)
    p_x, p_y = table.sum(axis=1), table.sum(axis=0)
    title = "for p ∝ [[0, 1, 1], [r, 0, 0], [r, 0, 0]], x = 0 leads if r < 2"
    proof.claim(title, p_x[0] - p_x[1], (2 - r) / Z)
    proof.step("the first row holds two entries, and the others one each", (2 - r) / Z)
    proof.claim("y = 0 leads if r > 1/2", p_y[0] - p_y[1], (2 * r - 1) / Z)
    proof.step("likewise for the columns", (2 * r - 1) / Z)


def _is_example(table: Array, modes: tuple[int, int], axis: int) -> bool:
    """Exactly, and for the marginal that is left by summing over `axis`."""
    p = exactly(table).sum(axis=axis)
    mode = modes[1 - axis]
    return bool(p.sum() == 1 and table[modes] == 0 and (np.delete(p, mode) < p[mode]).all())


@mode_counterexample.derivation
def derive_example(proof: Proof, solution: Sym) -> None:
    _derive_gaps(proof)
    title = "at r = 3/2, p(x) = (0.4, 0.3, 0.3) and p(y) = (0.6, 0.2, 0.2), but p(0, 0) = 0"
    proof.exhaust(title, (0, 1), lambda axis: _is_example(solution(), (0, 0), axis))


@mode_counterexample.solution
def cross_without_its_centre() -> Array:
    return _cross(1.5)


@mode_counterexample.slip
def tied_marginals() -> Array:
    """Your marginals are flat, so the example rests on how a tie is broken."""
    return (1 - np.eye(3)) / 6


@mode_counterexample.slip
def merely_improbable() -> Array:
    """Your pair of modes is improbable, but not impossible."""
    table = cross_without_its_centre()
    table[0, :2] += 0.01, -0.01
    return table


@mode_counterexample.slip
def not_normalised() -> Array:
    """The pattern works, but your entries are counts and not probabilities."""
    return 10 * cross_without_its_centre()


@counterexample_at.derivation
def derive_anywhere(proof: Proof, solution: Sym) -> None:
    _derive_gaps(proof)
    proof.exhaust(
        "renaming the values moves the modes and the zero together, to any cell",
        np.ndindex(3, 3, 2),
        lambda at: _is_example(solution(*at[:2]), at[:2], at[2]),
    )


@counterexample_at.solution
def cross_moved(i: int, j: int) -> Array:
    return np.roll(cross_without_its_centre(), (i, j), axis=(0, 1))


@counterexample_at.slip
def never_moved(i: int, j: int) -> Array:
    """Your table is a counterexample, but the same one whatever i and j are."""
    return cross_without_its_centre()


@counterexample_at.slip
def axes_swapped(i: int, j: int) -> Array:
    """Your modes are at (j, i). The rows belong to x."""
    return cross_moved(j, i)
