"""Finds the strongest evidence that two expressions are equal."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from enum import IntEnum

import numpy as np
import sympy as sp

from checker.proof.arithmetic import SYMBOLIC
from checker.proof.evaluation import Evaluator, OutOfReach
from checker.proof.normal_form import NormalForm
from checker.proof.notation import Expectation, Slope, SpaceIntegral, Sym, is_explicit, is_matrix
from checker.proof.points import SymbolicPoint
from checker.proof.scope import Scope
from checker.time_limit import holds_within

SECONDS_A_METHOD = 10.0


class Evidence(IntEnum):
    """From the weakest to the strongest."""

    CHECKED = 1
    PROVED_FIXED = 2
    PROVED = 3


def prove(scope: Scope, left: Sym, right: Sym, cited: set[str]) -> Evidence:
    """CHECKED means that no proof was found. Theorems that a proof uses are added to `cited`."""
    if holds_within(SECONDS_A_METHOD, lambda: _at_any_size(scope, left, right, cited)):
        return Evidence.PROVED
    if holds_within(SECONDS_A_METHOD, lambda: _by_sympy(scope, left, right)):
        return Evidence.PROVED
    if holds_within(SECONDS_A_METHOD, lambda: _at_fixed_sizes(scope, left, right)):
        return Evidence.PROVED_FIXED
    return Evidence.CHECKED


def _unfoldings(scope: Scope, *expressions: Sym) -> Iterator[tuple[Sym, ...]]:
    """Names are written out one at a time, since most steps hold with most of them opaque."""
    current: tuple[Sym, ...] | None = expressions
    while current:
        try:
            current = tuple(scope.in_this_case(scope.expose_variables(e)) for e in current)
        except NotImplementedError:
            return
        yield current
        current = scope.unfold_newest(*current)


def _at_any_size(scope: Scope, left: Sym, right: Sym, cited: set[str]) -> bool:
    # A step that needs no hypothesis is spared the cost of them.
    for hypotheses in ([], scope.hypotheses)[: 1 + bool(scope.hypotheses)]:
        usable = [side for pair in hypotheses if not any(map(is_explicit, pair)) for side in pair]
        for first, second, *given in _unfoldings(scope, left, right, *usable):
            has_integral = sp.Tuple(first, second).has(SpaceIntegral, Expectation)
            for solve_integrals in (False, True)[: 1 + has_integral]:
                form = NormalForm(solve_integrals, [*zip(given[::2], given[1::2], strict=True)])
                with suppress(NotImplementedError):
                    if form.are_equal(first, second):
                        cited |= form.cited
                        return True
    return False


def _by_sympy(scope: Scope, left: Sym, right: Sym) -> bool:
    """sympy knows sums, scalar integrals and special functions, but is not trusted on matrices."""
    if is_matrix(left):
        return False
    difference = scope.in_this_case(scope.unfold_all(left - right))
    if difference.has(sp.MatrixExpr, SpaceIntegral, Expectation):
        return False
    difference = difference.replace(Slope, lambda body, x, along: along * sp.diff(body, x))
    return bool(sp.simplify(difference.doit()) == 0)


def _at_fixed_sizes(scope: Scope, left: Sym, right: Sym) -> bool:
    definitions = {name: scope.in_this_case(e) for name, e in scope.definitions.items()}
    evaluate = Evaluator(
        replace(scope, definitions=definitions), SymbolicPoint(scope.sizes), SYMBOLIC
    )

    def entries(*sides: Sym) -> list[tuple[Sym, Sym]]:
        first, second = (np.ravel(evaluate(scope.in_this_case(side))) for side in sides)
        return [*zip(map(sp.sympify, first), map(sp.sympify, second), strict=True)]

    try:
        given = [entry for hypothesis in scope.hypotheses for entry in entries(*hypothesis)]
        plain, assuming = NormalForm(False), NormalForm(False, given)
        return all(
            plain.are_equal(*pair) or (given and assuming.are_equal(*pair))
            for pair in entries(left, right)
        )
    except (OutOfReach, NotImplementedError):
        return False
