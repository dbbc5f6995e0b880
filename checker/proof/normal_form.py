"""Brings expressions to a form in which equal ones are, mostly, the same.

Every rule is an identity wherever its two sides are real, so a difference that comes to zero
is zero at any size. One that does not may still be.
"""

from collections.abc import Sequence
from contextlib import suppress
from functools import reduce

import sympy as sp

from checker.proof.alphabet import ONE, Alphabet
from checker.proof.calculus import differential
from checker.proof.contractions import Contractions
from checker.proof.diagonals import Diagonals
from checker.proof.expectations import closed_form, law_of
from checker.proof.gaussian_integrals import gaussian_integral
from checker.proof.notation import (
    Diagonal,
    DiagonalOf,
    Dot,
    Entrywise,
    Expectation,
    Flattened,
    Normal,
    Ones,
    Slope,
    SpaceIntegral,
    Sym,
    is_matrix,
)
from checker.proof.rational import lowest_terms
from checker.proof.rewriting import Polynomial, add, scaled, tidy, times
from checker.proof.scalars import Scalars
from checker.proof.theorems import GAUSSIAN_MOMENTS

_COMPLETION_DEGREES = (0, 3, 4, 5, 7)
_HYPERBOLIC = sp.functions.elementary.hyperbolic.HyperbolicFunction


class NormalForm:
    def __init__(self, solve_integrals: bool, hypotheses: Sequence[tuple[Sym, Sym]] = ()) -> None:
        self._hypotheses = hypotheses
        self.cited: set[str] = set()
        self._solve_integrals = solve_integrals
        self._alphabet = Alphabet()
        self._scalars = Scalars()
        self._diagonals = Diagonals(self._alphabet, self._scalars)
        self._contractions = Contractions(self._alphabet, self._scalars, self._diagonals)
        self._integrals: list[Sym] = []
        self._known: dict[Sym, Sym] = {}

    def are_equal(self, left: Sym, right: Sym) -> bool:
        relations, tried = self._alphabet.relations, -1
        for given, value in self._hypotheses:
            if is_matrix(given):
                self._alphabet.equate(self.matrix(given), self.matrix(value))
        for degree in _COMPLETION_DEGREES:
            relations.complete(degree)
            # Reading the sides can itself bring new inverses, and so new relations.
            if relations.changes != tried:
                tried = relations.changes
                self._known.clear()
                scalar = [pair for pair in self._hypotheses if not is_matrix(pair[0])]
                self._scalars.zeros = tuple(self.scalar(a) - self.scalar(b) for a, b in scalar)
                if self._cancel(left, right):
                    return True
        return False

    def _cancel(self, left: Sym, right: Sym) -> bool:
        if not is_matrix(left):
            return self._scalars.is_zero(self.scalar(left) - self.scalar(right))
        difference = add(self.matrix(left), scaled(self.matrix(right), -ONE))
        # An invertible factor keeps a difference zero or not, and may clear an inverse from it.
        multiples = [difference]
        for letter in self._alphabet.letters:
            if len(inverted := letter.inverse or {}) > 1:
                multiples += [times(inverted, difference)] * (letter.rows == left.rows)
                multiples += [times(difference, inverted)] * (letter.rows == left.cols)
        settled = map(self._contractions.settled, multiples)
        return any(all(map(self._scalars.is_zero, terms.values())) for terms in settled)

    def scalar(self, node: Sym) -> Sym:
        if node not in self._known:
            self._known[node] = self._scalar(node)
        return self._known[node]

    def _scalar(self, node: Sym) -> Sym:
        if node.is_Rational or node.is_Symbol:
            return node
        if node is sp.pi:
            return self._scalars.atom(node, positive=True)
        if node is sp.E:
            return self._scalars.exp(ONE)
        match node:
            case sp.Add() | sp.Mul():
                return node.func(*map(self.scalar, node.args))
            case sp.exp():
                return self._scalars.exp(self.scalar(node.exp))
            case sp.Pow():
                return self._scalars.power(self.scalar(node.base), self.scalar(node.exp))
            case sp.log():
                return self._scalars.log_abs(self.scalar(node.args[0]))
            case Dot():
                return self._dot(*node.args)
            case sp.Trace():
                return self._contractions.trace(self.matrix(node.arg), node.arg.rows)
            case sp.matrices.expressions.matexpr.MatrixElement() if node.parent.shape == (1, 1):
                return self.scalar(sp.Trace(node.parent))
            case sp.Determinant():
                return self._determinant(node.arg)
            case Normal():
                return self._scalars.exp(self.scalar(node.logarithm()))
            case Slope():
                return self.scalar(differential(*node.args))
            case SpaceIntegral() | Expectation():
                return self._integral(node)
            case _ if isinstance(node, _HYPERBOLIC):
                return self.scalar(node.rewrite(sp.exp))
            case sp.Function() if all(isinstance(inner, sp.Expr) for inner in node.args):
                arguments = (lowest_terms(self.scalar(inner)) for inner in node.args)
                return self._scalars.atom((node.func, *arguments), bool(node.is_positive))
        return self._scalars.atom((node,))

    def matrix(self, node: Sym) -> Polynomial:
        match node:
            case sp.MatrixSymbol():
                return self._alphabet.symbol(node)
            case sp.Identity():
                return {(): ONE}
            case sp.ZeroMatrix():
                return {}
            case sp.MatAdd():
                return add(*map(self.matrix, node.args))
            case sp.MatMul():
                factor, matrices = node.as_coeff_matrices()
                return reduce(times, map(self.matrix, matrices), {(): self.scalar(factor)})
            case sp.Transpose():
                return self._alphabet.transposed(self.matrix(node.arg))
            case sp.MatPow() if node.exp.is_Integer:
                base = self.matrix(node.base) if node.exp > 0 else self._inverse(node.base)
                return reduce(times, [base] * abs(int(node.exp)), {(): ONE})
            case sp.BlockMatrix():
                return self._blocks(node)
            case Ones():
                return self._diagonals.ones(node.rows)
            case Diagonal():
                return self._diagonals.matrix(self._entry(node.args[0]), node.rows)
            case Entrywise():
                diagonal = self._diagonals.matrix(self._entry(node), node.rows)
                return times(diagonal, self._diagonals.ones(node.rows))
            case DiagonalOf():
                meaning = ("diagonal", frozenset(tidy(self.matrix(node.args[0])).items()))
                return {(self._alphabet.letter(meaning, node.rows, ONE),): ONE}
        raise NotImplementedError(f"{type(node).__name__} at any size")

    def _entry(self, vector: Sym) -> Sym:
        if isinstance(vector, Entrywise):
            entries = {slot: self._entry(inner) for slot, inner in vector.slots.items()}
            return self.scalar(vector.args[0].xreplace(entries))
        return self._diagonals.entry(self.matrix(vector), vector.rows)

    def _inverse(self, node: Sym) -> Polynomial:
        if node.shape == (1, 1):
            return {(): 1 / self.scalar(sp.Trace(node))}
        return self._alphabet.inverse(self.matrix(node), node.rows)

    def _blocks(self, node: Sym) -> Polynomial:
        rows = self._alphabet.block_positions(node.rowblocksizes)
        columns = self._alphabet.block_positions(node.colblocksizes)
        return add(
            *(
                times(times(row, self.matrix(node.blocks[i, j])), self._alphabet.transposed(column))
                for i, row in enumerate(rows)
                for j, column in enumerate(columns)
            )
        )

    def _dot(self, u: Sym, v: Sym) -> Sym:
        if isinstance(v, DiagonalOf):
            return self.scalar(sp.Trace(sp.MatMul(Diagonal(u), v.args[0])))
        if isinstance(u, Flattened) and isinstance(v, Flattened):
            (u,), (v,) = u.args, v.args
        product = times(self._alphabet.transposed(self.matrix(u)), self.matrix(v))
        return self._contractions.trace(product, u.cols)

    def _determinant(self, node: Sym) -> Sym:
        if isinstance(node, sp.Inverse):
            return 1 / self._determinant(node.arg)
        if isinstance(node, sp.MatMul):
            factor, matrices = node.as_coeff_matrices()
            if all(matrix.shape == node.shape for matrix in matrices):
                scale = self._scalars.power(self.scalar(factor), node.rows)
                return scale * sp.Mul(*map(self._determinant, matrices))
        return self._contractions.determinant(self.matrix(node), node.rows)

    def _integral(self, node: Sym) -> Sym:
        if self._solve_integrals:
            with suppress(NotImplementedError):
                is_law = isinstance(node, Expectation)
                value = closed_form(node) if is_law else gaussian_integral(*node.args)
                self.cited.add(law_of(node).theorem if is_law else GAUSSIAN_MOMENTS)
                return self.scalar(value)
        # Equal integrands have equal integrals.
        for known in self._integrals:
            if known.args[1:] == node.args[1:] and self._cancel(known.args[0], node.args[0]):
                return self._scalars.atom(known)
        self._integrals.append(node)
        return self._scalars.atom(node)
