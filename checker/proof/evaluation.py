"""Evaluates expressions from their definitions. It shares no algebra with the prover."""

import operator
from collections.abc import Mapping
from functools import reduce
from typing import Any

import mpmath
import numpy as np
import sympy as sp

from checker.proof.arithmetic import BATCHED, DIGITS, PRECISE, SYMBOLIC, Arithmetic
from checker.proof.calculus import differential
from checker.proof.grids import grid_integral, grid_mean
from checker.proof.notation import (
    Diagonal,
    DiagonalOf,
    Dot,
    Entrywise,
    Expectation,
    Flattened,
    MultiPolygamma,
    Normal,
    Ones,
    Slope,
    SpaceIntegral,
    Sym,
    is_matrix,
)
from checker.proof.points import Point
from checker.proof.scope import Scope

_DIFFERENCE_STEP = "1e-25"
_LIMIT_DISTANCE = "1e-45"
_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    "==": operator.eq,
    ">": operator.gt,
    ">=": operator.ge,
    "!=": operator.ne,
}


class OutOfReach(Exception):
    """The expression cannot be evaluated at this point, or in this arithmetic."""


class Evaluator:
    def __init__(
        self,
        scope: Scope,
        point: Point,
        arithmetic: Arithmetic = PRECISE,
        overrides: Mapping[Sym, Any] | None = None,
    ) -> None:
        self.scope = scope
        self.point = point
        self.arithmetic = arithmetic
        self._overrides = dict(overrides or {})
        self._values = dict(self._overrides)

    def __call__(self, node: Sym) -> Any:
        if node not in self._values:
            compute = self._matrix if is_matrix(node) else self._scalar
            is_symbol = isinstance(node, sp.Symbol | sp.MatrixSymbol)
            self._values[node] = self._symbol(node) if is_symbol else compute(node)
        return self._values[node]

    def with_values(self, values: dict[Sym, Any]) -> "Evaluator":
        return Evaluator(self.scope, self.point, self.arithmetic, self._overrides | values)

    def _symbol(self, symbol: Sym) -> Any:
        if symbol in self.scope.definitions:
            return self(self.scope.definitions[symbol])
        if symbol in self.scope.applications and self.arithmetic is not SYMBOLIC:
            name, arguments = self.scope.applications[symbol]
            value = self.point.known[name](*map(self.as_floats, arguments))
        else:
            value = self.point[symbol]
        if is_matrix(symbol):
            value = np.reshape(value, [self.point.size(length) for length in symbol.shape])
        return self.arithmetic.given(value)

    def as_floats(self, node: Sym) -> Any:
        """The value as a part would take or return it."""
        value = np.asarray(self(node), dtype=float)
        if not is_matrix(node):
            return float(value)
        return value.ravel() if node.cols == 1 else value

    def _scalar(self, node: Sym) -> Any:
        if node.is_Atom:
            return self.arithmetic.constant(node)
        match node:
            case sp.Add():
                return reduce(operator.add, map(self, node.args))
            case sp.Mul():
                return reduce(operator.mul, map(self, node.args))
            case sp.Pow():
                return self(node.base) ** self(node.exp)
            case Dot():
                return (self(node.args[0]) * self(node.args[1])).sum(axis=(-2, -1))
            case sp.Trace():
                return np.trace(self(node.arg), axis1=-2, axis2=-1)
            case sp.Determinant():
                return self.arithmetic.determinant(self(node.arg))
            case sp.matrices.expressions.matexpr.MatrixElement():
                return self(node.parent)[self.point.size(node.i), self.point.size(node.j)]
            case Normal():
                return self.arithmetic.function(sp.exp, 1)(self(node.logarithm()))
            case Slope():
                if self.arithmetic is SYMBOLIC:
                    return self(differential(*self.scope.expose_variables(node).args))
                return self._slope(*node.args)
            case SpaceIntegral() | Expectation():
                return self._averaged(node)
            case MultiPolygamma():
                return self(node.func(*node.args[:2], self.point.size(node.args[2])))
            case sp.polygamma() if self.arithmetic is not SYMBOLIC:
                return self.arithmetic.function(node.func, 2)(int(node.args[0]), self(node.args[1]))
            case sp.Limit() if self.arithmetic is PRECISE:
                return self._limit(*node.args)
            case sp.Piecewise() if self.arithmetic is PRECISE:
                return self(next(value for value, when in node.args if self.is_true(when)))
            case sp.Max() | sp.Min() if self.arithmetic is PRECISE:
                return (max if isinstance(node, sp.Max) else min)(map(self, node.args))
            case sp.Function() if all(isinstance(argument, sp.Expr) for argument in node.args):
                return self.arithmetic.function(node.func, len(node.args))(*map(self, node.args))
        return self._by_sympy(node)

    def _matrix(self, node: Sym) -> Any:
        shape = [self.point.size(length) for length in node.shape]
        match node:
            case sp.Identity():
                return np.eye(shape[0], dtype=int) * np.asarray(self(sp.S.One))
            case sp.ZeroMatrix():
                return np.full(shape, self(sp.S.Zero))
            case sp.MatrixBase():
                return np.array([[self(entry) for entry in row] for row in node.tolist()])
            case sp.MatAdd():
                return reduce(operator.add, map(self, node.args))
            case sp.MatMul():
                factor, matrices = node.as_coeff_matrices()
                product = reduce(operator.matmul, map(self, matrices))
                return np.asarray(self(factor))[..., None, None] * product
            case sp.Transpose():
                return np.swapaxes(self(node.arg), -2, -1)
            case sp.MatPow() if node.exp.is_Integer and node.exp:
                base = self(node.base)
                base = self.arithmetic.inverse(base) if node.exp < 0 else base
                return reduce(operator.matmul, [base] * abs(int(node.exp)))
            case sp.BlockMatrix():
                return np.block([[self(block) for block in row] for row in node.blocks.tolist()])
            case Flattened():
                return self(node.args[0]).reshape(shape)
            case Ones():
                return np.full(shape, self(sp.S.One))
            case Diagonal():
                return self(sp.Identity(node.rows)) * self(node.args[0])
            case DiagonalOf():
                return np.diagonal(self(node.args[0]), axis1=-2, axis2=-1)[..., None]
            case Entrywise():
                return self._entrywise(node, shape[0])
        raise OutOfReach(f"{type(node).__name__} cannot be evaluated")

    def _entrywise(self, node: Sym, length: int) -> Any:
        entries = []
        for row in range(length):
            slots = {slot: self(vector)[..., row, 0][()] for slot, vector in node.slots.items()}
            entries.append(self.with_values(slots)(node.args[0]))
        return np.stack(entries, axis=-1)[..., None]

    def is_true(self, condition: Sym) -> bool:
        if isinstance(condition, sp.Rel):
            return bool(_COMPARISONS[condition.rel_op](self(condition.lhs), self(condition.rhs)))
        return bool(
            condition.func(*map(self.is_true, condition.args)) if condition.args else condition
        )

    def _slope(self, body: Sym, variable: Sym, direction: Sym) -> Any:
        if self.arithmetic is not PRECISE or body.has(SpaceIntegral, Expectation):
            raise OutOfReach("a derivative needs high precision")
        step = mpmath.mpf(_DIFFERENCE_STEP)
        here, shift = self(variable), self(direction) * step
        ahead, behind = (
            self.with_values({variable: at})(body) for at in (here + shift, here - shift)
        )
        return (ahead - behind) / (2 * step)

    def _limit(self, body: Sym, variable: Sym, target: Sym, side: Sym) -> Any:
        near = mpmath.mpf(_LIMIT_DISTANCE)
        if target.is_infinite:
            return self.with_values({variable: int(sp.sign(target)) / near})(body)
        return self.with_values({variable: self(target) + (-near if str(side) == "-" else near)})(
            body
        )

    def _on_grid(self, node: Sym, variable: Sym, points: Any) -> Any:
        values = {symbol: BATCHED.given(value) for symbol, value in self._overrides.items()}
        evaluate = Evaluator(self.scope, self.point, BATCHED, values | {variable: points})
        return np.broadcast_to(evaluate(node), len(points))

    def _averaged(self, node: Sym) -> Any:
        """An integral or an expectation."""
        if self.arithmetic is not PRECISE:
            raise OutOfReach("integrals and expectations cannot be nested")
        try:
            with np.errstate(all="ignore"):
                if isinstance(node, Expectation):
                    parameters = [*map(self.as_floats, node.args[3:])]
                    return mpmath.mpf(grid_mean(node, parameters, self._on_grid))
                integrand, variable = self.scope.expose_variables(node).args
                length = self.point.size(variable.rows) if is_matrix(variable) else 1
                return mpmath.mpf(grid_integral(integrand, variable, length, self._on_grid))
        except (ValueError, np.linalg.LinAlgError) as problem:
            raise OutOfReach(str(problem)) from None

    def _by_sympy(self, node: Sym) -> Any:
        """Sums, one-dimensional integrals and the like, in scalars alone."""
        node = self.scope.unfold_all(node)
        if self.arithmetic is BATCHED or node.has(sp.MatrixSymbol):
            raise OutOfReach(f"{type(node).__name__} cannot be evaluated here")
        if self.arithmetic is SYMBOLIC:
            return node.xreplace({symbol: self(symbol) for symbol in node.free_symbols})
        # With floats in it, sympy sums an infinite series wrongly.
        values = {s: sp.Rational(sp.Float(self(s), DIGITS)) for s in node.free_symbols}
        return self.arithmetic.constant(node.subs(values).doit())
