"""Expectations under the Gamma, Dirichlet and Wishart distributions.

They are proved where the function is affine in the law's two sufficient statistics.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import sympy as sp

from checker.numeric.laws import under_dirichlet, under_gamma, under_wishart
from checker.numeric.weighted import WeightedPoints
from checker.proof.notation import (
    Diagonal,
    Dot,
    Expectation,
    MultiPolygamma,
    Sym,
    det,
    entrywise,
    is_matrix,
    total,
)


@dataclass(frozen=True)
class Law:
    theorem: str
    logarithm: Callable[[Sym], Sym]
    # From the parameters: the mean of the variable, and that of its logarithm.
    means: Callable[..., tuple[Sym, Sym]]
    # From the parameters' values. It never uses `means`.
    grid: Callable[..., WeightedPoints]


def _dirichlet_means(alpha: Sym) -> tuple[Sym, Sym]:
    log_means = entrywise(lambda count: sp.digamma(count) - sp.digamma(total(alpha)), alpha)
    return alpha / total(alpha), log_means


def _wishart_means(scale: Sym, degrees: Sym) -> tuple[Sym, Sym]:
    digammas = MultiPolygamma(0, degrees / 2, scale.rows)
    return degrees * scale, digammas + scale.rows * sp.log(2) + sp.log(det(scale))


LAWS: dict[str, Law] = {
    "Gamma": Law(
        "the mean and the mean logarithm of a Gamma variable",
        sp.log,
        lambda shape, rate: (shape / rate, sp.digamma(shape) - sp.log(rate)),
        under_gamma,
    ),
    "Dirichlet": Law(
        "the mean and the mean logarithm of a Dirichlet vector",
        lambda vector: entrywise(sp.log, vector),
        _dirichlet_means,
        under_dirichlet,
    ),
    "Wishart": Law(
        "the mean and the mean log determinant of a Wishart matrix",
        lambda matrix: sp.log(det(matrix)),
        _wishart_means,
        lambda scale, degrees: under_wishart(np.atleast_2d(scale), degrees),
    ),
}


def expectation(function: Sym, variable: Sym, law: str, *parameters: Any) -> Sym:
    """E[function] under ("Gamma", shape, rate), ("Dirichlet", alpha) or ("Wishart", W, nu)."""
    if law not in LAWS:
        raise ValueError(f"the law is one of {', '.join(LAWS)}")
    return Expectation(function, variable, sp.Symbol(law), *map(sp.sympify, parameters))


def law_of(node: Sym) -> Law:
    return LAWS[node.args[2].name]


def closed_form(node: Sym) -> Sym:
    """NotImplementedError, unless the function is affine in the variable and its logarithm."""
    function, variable, _, *parameters = node.args
    logarithm = law_of(node).logarithm(variable)
    if _degree(function, (variable, logarithm)) > 1:
        raise NotImplementedError("not affine")
    mean, mean_logarithm = law_of(node).means(*parameters)
    return function.xreplace({logarithm: mean_logarithm, variable: mean})


def _degree(node: Sym, statistics: tuple[Sym, Sym]) -> int:
    if node in statistics or not node.has(statistics[0]):
        return int(node in statistics)
    if isinstance(node, sp.Add | sp.Transpose | sp.Trace | Diagonal):
        return max(_degree(inner, statistics) for inner in node.args)
    if isinstance(node, sp.Mul | Dot):
        return sum(_degree(inner, statistics) for inner in node.args)
    raise NotImplementedError("not affine")


def as_grid_values(points: Any, variable: Sym) -> Any:
    """A law's points in the shape in which the evaluator holds a variable."""
    return points[..., None] if is_matrix(variable) and points.ndim == 2 else points
