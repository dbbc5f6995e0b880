"""Integrals and expectations of expressions, on grids in double precision."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import sympy as sp

from checker.numeric.quadrature import MAX_DIMENSION, quadrature
from checker.proof.expectations import as_grid_values, law_of
from checker.proof.notation import Normal, Sym, is_matrix

_SEARCH_RADIUS = 10.0

# The values of an expression, where a variable takes each of many values.
OnGrid = Callable[[Sym, Sym, Any], Any]


def grid_mean(expectation: Sym, parameters: Sequence[Any], on_grid: OnGrid) -> float:
    """`parameters` are the values of the law's parameters."""
    function, variable = expectation.args[:2]
    grid = law_of(expectation).grid(*parameters)
    return float(grid.expect(lambda x: on_grid(function, variable, as_grid_values(x, variable))))


def grid_integral(integrand: Sym, variable: Sym, length: int, on_grid: OnGrid) -> float:
    if length > MAX_DIMENSION:
        raise ValueError("the integral has too many dimensions")
    return sum(_of_term(term, variable, length, on_grid) for term in sp.Add.make_args(integrand))


def _of_term(term: Sym, variable: Sym, length: int, on_grid: OnGrid) -> float:
    """The factors that decay form a density, under which the rest is averaged."""
    decaying, rest = sp.sift(
        sp.Mul.make_args(term),
        lambda factor: any(node.has(variable) for node in factor.atoms(Normal, sp.exp)),
        binary=True,
    )

    def product(factors: list[Sym], points: Any) -> Any:
        values = points[:, :, None] if is_matrix(variable) else points[:, 0]
        return on_grid(sp.Mul(*factors), variable, values)

    density = quadrature(lambda x: np.log(product(decaying, x)), np.zeros(length), _SEARCH_RADIUS)
    return float(density.mass * density.expect(lambda x: product(rest, x)))
