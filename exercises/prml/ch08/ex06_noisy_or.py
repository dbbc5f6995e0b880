"""Noisy-OR.

For binary inputs x_0, …, x_{M−1} and a binary output y, let

    p(y = 1 | x) = 1 − (1 − mu0) ∏_i (1 − mu[i])^(x_i)        [8.104],

with all parameters in [0, 1] and 0⁰ = 1. Show that this is a soft form of the logical OR, and
find out what the parameters mean. mu0 is a number of its own, and mu has shape (M,).

Erratum: The book describes mu[i] as the probability that x_i = 1. That is a mistake: the formula
says nothing about how x is distributed.
"""

from itertools import product
from math import prod
from typing import Annotated, Any, NamedTuple

import numpy as np

from checker.model import Array, Dim, Draw, Vector, data, part, sizes
from checker.numeric import expect, expect_close

INPUTS = Dim("M")


class NoisyOr(NamedTuple):
    mu0: float
    mu: Vector


def or_of_hidden_causes(mu0: Any, mu: Any) -> Array:
    """p(y = 1 | x) for all x, if y is the OR of a background and of the active causes that fire."""
    chances, table = [mu0, *mu], np.zeros((2,) * len(mu), dtype=np.asarray(mu).dtype)
    inputs = np.indices(table.shape)
    for fires in product((False, True), repeat=len(chances)):
        chance = prod(p if fired else 1 - p for p, fired in zip(chances, fires, strict=True))
        is_on = fires[0] | inputs[np.array(fires[1:])].any(axis=0)
        table[is_on] += chance
    return table


def _gate_of(mu0: float, mu: Array) -> dict[str, Any]:
    return {"table": or_of_hidden_causes(mu0, mu).round(12), "hidden": NoisyOr(mu0, mu)}


def gate(draw: Draw) -> dict[str, Any]:
    mu0, *mu = draw.rng.integers(5, 91, 1 + draw(INPUTS)) / 100
    return _gate_of(mu0, np.array(mu))


Table = Annotated[Array, data("array with M axes of length 2").taken_from(gate, "table")]


@part
def hard_or_parameters(M: Annotated[int, sizes(INPUTS)]) -> NoisyOr:
    """Return (mu0, mu) for which y is exactly the logical OR of the M inputs."""


@hard_or_parameters.verifier
def is_the_logical_or(answer: NoisyOr, M: int) -> None:
    expect(answer.mu.shape == (M,), f"mu should have shape ({M},)")
    truth_table = np.indices((2,) * M).any(axis=0)
    expect_close(
        "Your gate's table of p(y = 1 | x)", or_of_hidden_causes(*answer), 1.0 * truth_table
    )


@part
def parameters_from_table(table: Table) -> NoisyOr:
    """Return (mu0, mu), given table[x_0, …, x_{M−1}] = p(y = 1 | x). mu0 is below 1."""


parameters_from_table.case("a gate with mu0 = 0", gate=_gate_of(0.0, np.array([0.3, 0.8])))
parameters_from_table.case("a gate with extreme mu", gate=_gate_of(0.2, np.array([1.0, 0.0, 0.5])))


@parameters_from_table.verifier
def chances_behind_the_table(hidden: NoisyOr) -> NoisyOr:
    return hidden
