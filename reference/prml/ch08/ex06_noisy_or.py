from math import prod
from typing import Any

import numpy as np

from checker.model import Array
from checker.proof import Proof, Sym
from exercises.prml.ch08.ex06_noisy_or import (
    NoisyOr,
    hard_or_parameters,
    or_of_hidden_causes,
    parameters_from_table,
)
from reference.prml.ch08.symbolic import named


def _noisy_or(x: tuple[int, ...], mu0: Any, mu: Any) -> Any:
    return 1 - (1 - mu0) * prod((1 - chance) ** bit for chance, bit in zip(mu, x, strict=True))


def _derive_formula(proof: Proof) -> tuple[Sym, Array, Array]:
    mu0, mu = proof.scalar("μ", positive=True), proof.table("μ", 2)
    table = or_of_hidden_causes(mu0, mu)
    formula = np.reshape([_noisy_or(x, mu0, mu) for x in np.ndindex(2, 2)], (2, 2))
    title = "if a background fires with chance μ, and an active x_i with μ_i, their OR is [8.104]"
    proof.claim(title, table, formula)
    proof.step("the patterns add to 1, and y is off only if every cause stays silent", formula)
    return mu0, mu, table


@hard_or_parameters.derivation
def derive_hard_or(proof: Proof, solution: Sym) -> None:
    _derive_formula(proof)
    proof.exhaust(
        "with no background and causes that never fail, it is the OR of up to four inputs",
        (x for M in range(1, 5) for x in np.ndindex((2,) * M)),
        lambda x: _noisy_or(x, *solution(len(x))) == any(x),
    )


@hard_or_parameters.solution
def reliable_causes(M: int) -> NoisyOr:
    return NoisyOr(0.0, np.ones(M))


@hard_or_parameters.slip
def background_always_fires(M: int) -> NoisyOr:
    """Your gate is on even when no input is. What is p(y = 1 | x) at x = 0?"""
    return NoisyOr(1.0, np.ones(M))


@hard_or_parameters.slip
def causes_never_fire(M: int) -> NoisyOr:
    """Your gate ignores its inputs. When must the product vanish?"""
    return NoisyOr(0.0, np.zeros(M))


@parameters_from_table.derivation
def derive_parameters(proof: Proof, solution: Sym) -> None:
    mu0, mu, table = _derive_formula(proof)
    found = solution(table)
    proof.claim("μ is p(y = 1) with no input active", found[0], mu0)
    proof.step("only the background can fire, and the other causes sum out", mu0)
    off = named(proof, "off", 1 - table)
    alone = np.array([off[1, 0], off[0, 1]])
    proof.claim("μ_i follows from x_i alone being active", found[1], mu)
    proof.step("write it with p(y = 0 | x)", 1 - alone / off[0, 0])
    proof.step("with no input, only the background must be silent", 1 - alone / (1 - mu0))
    proof.step("with x_i alone, that factor is joined by 1 − μ_i", mu)


def _with_one_input(table: Array) -> Array:
    return np.asarray(table[*np.eye(table.ndim, dtype=int)])


@parameters_from_table.solution
def ratios_of_silence(table: Array) -> NoisyOr:
    mu0 = table.flat[0]
    return NoisyOr(mu0, 1 - (1 - _with_one_input(table)) / (1 - mu0))


@parameters_from_table.slip
def background_ignored(table: Array) -> NoisyOr:
    """With x_i alone active, y can be on for another reason too. Your mu[i] counts both."""
    return NoisyOr(table.flat[0], _with_one_input(table))


@parameters_from_table.slip
def chances_of_failure(table: Array) -> NoisyOr:
    """You return 1 − mu[i], the factor in the product."""
    mu0, mu = ratios_of_silence(table)
    return NoisyOr(mu0, 1 - mu)


@parameters_from_table.slip
def background_subtracted(table: Array) -> NoisyOr:
    """The chances of independent causes do not add. Work with p(y = 0 | x)."""
    return NoisyOr(table.flat[0], _with_one_input(table) - table.flat[0])
