from typing import Any

import numpy as np

from checker.model import Array
from checker.proof import Proof, Sym
from exercises.prml.ch08.ex13_icm_energy_gap import energy_gap
from exercises.prml.ch08.images import energy, neighbouring_values, with_pixel


@energy_gap.derivation
def derive(proof: Proof, solution: Sym, h: Sym, beta: Sym, eta: Sym) -> None:
    x, y = (
        np.reshape([proof.scalar(f"{name}_{r}{c}") for r, c in np.ndindex(3, 3)], (3, 3))
        for name in "xy"
    )
    for place, pixel in (("corner", (0, 0)), ("edge", (0, 1)), ("centre", (1, 1))):
        around = neighbouring_values(x, pixel)
        up, down = (energy(with_pixel(x, pixel, value), y, h, beta, eta) for value in (1, -1))
        gap = solution(around, y[pixel], h, beta, eta)
        field = proof.define(f"{place} field", h - beta * around.sum() - eta * y[pixel])
        proof.claim(f"the gap at the {place} of a 3×3 image is local", up - down, gap)
        proof.step("terms without x_j cancel, and the rest are x_j times the field", 2 * field)
        proof.step("write out the field", gap)


@energy_gap.solution
def twice_the_field(neighbour_values: Array, y_j: float, h: float, beta: float, eta: float) -> Any:
    return 2 * (h - beta * neighbour_values.sum() - eta * y_j)


@energy_gap.slip
def factor_two_missing(
    neighbour_values: Array, y_j: float, h: float, beta: float, eta: float
) -> Any:
    """That is the change from x_j = 0 to x_j = 1. How far apart are the two values of x_j?"""
    return twice_the_field(neighbour_values, y_j, h, beta, eta) / 2


@energy_gap.slip
def pairs_counted_twice(
    neighbour_values: Array, y_j: float, h: float, beta: float, eta: float
) -> Any:
    """You count both (i, j) and (j, i). The energy takes each pair of neighbours once."""
    return twice_the_field(neighbour_values, y_j, h, 2 * beta, eta)


@energy_gap.slip
def sign_of_the_bias(neighbour_values: Array, y_j: float, h: float, beta: float, eta: float) -> Any:
    """Check the sign of h: it enters the energy unlike the other two terms."""
    return twice_the_field(neighbour_values, y_j, -h, beta, eta)


@energy_gap.slip
def subtraction_reversed(
    neighbour_values: Array, y_j: float, h: float, beta: float, eta: float
) -> Any:
    """You subtract the two energies in the other order."""
    return -twice_the_field(neighbour_values, y_j, h, beta, eta)
