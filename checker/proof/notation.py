"""Notation that sympy lacks. Its nodes stay as they are written, so that steps stay apart."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import sympy as sp

type Sym = Any


class Covariance(sp.MatrixSymbol):
    """A symmetric positive definite matrix."""

    def _eval_transpose(self) -> Sym:
        return self


class _Scalar(sp.Expr):
    is_commutative = True
    is_number = False


class Dot(_Scalar):
    """uᵀv, as a scalar and not a 1×1 matrix."""

    is_real = True

    def _eval_is_extended_nonnegative(self) -> bool | None:
        u, v = self.args
        if v == u:
            return True
        # uᵀSu, with S positive definite.
        middle = v.args[0] if isinstance(v, sp.MatMul) and v.args[1:] == (u,) else None
        return (
            isinstance(middle.arg if isinstance(middle, sp.Inverse) else middle, Covariance) or None
        )


class Normal(_Scalar):
    """The density N(x | mean, cov)."""

    is_positive = True

    def logarithm(self) -> Sym:
        return _log_normal(*self.args)


class SpaceIntegral(_Scalar):
    """The integral of the first argument over every value of the second."""


class Expectation(_Scalar):
    """The mean of the first argument, when the second follows the law that the rest name."""


class MultiPolygamma(sp.Function):
    """∑ ψ⁽ᵏ⁾(x − i/2) over i = 0…D − 1, for the arguments (k, x, D). With k = −1, ln Γ."""

    is_real = True

    @classmethod
    def eval(cls, order: Sym, x: Sym, size: Sym) -> Sym:
        if not size.is_Integer:
            return None
        terms = (x - sp.Rational(i, 2) for i in range(size))
        return sp.Add(*(sp.loggamma(t) if order == -1 else sp.polygamma(order, t) for t in terms))

    def fdiff(self, argindex: int = 2) -> Sym:
        if argindex != 2:
            raise NotImplementedError("only x is continuous")
        return MultiPolygamma(self.args[0] + 1, *self.args[1:])


class Slope(_Scalar):
    """The derivative of the first argument in the second, along the third."""


class Flattened(sp.MatrixExpr):
    """A matrix's entries as one vector, row by row."""

    @property
    def shape(self) -> tuple[Sym, Sym]:
        return self.args[0].rows * self.args[0].cols, sp.S.One


class Ones(sp.MatrixExpr):
    """A vector of ones."""

    @property
    def shape(self) -> tuple[Sym, Sym]:
        return self.args[0], sp.S.One


class Diagonal(sp.MatrixExpr):
    """The diagonal matrix that holds a vector."""

    @property
    def shape(self) -> tuple[Sym, Sym]:
        return self.args[0].rows, self.args[0].rows

    def _eval_transpose(self) -> Sym:
        return self


class DiagonalOf(sp.MatrixExpr):
    """The vector on a matrix's diagonal."""

    @property
    def shape(self) -> tuple[Sym, Sym]:
        return self.args[0].rows, sp.S.One


class Entrywise(sp.MatrixExpr):
    """A scalar formula in `slot(0)`, `slot(1)`, …, applied along the vectors that follow it."""

    @property
    def shape(self) -> tuple[Sym, Sym]:
        return self.args[1].rows, sp.S.One

    @property
    def slots(self) -> dict[Sym, Sym]:
        return {slot(number): vector for number, vector in enumerate(self.args[1:])}

    @property
    def free_symbols(self) -> set[Sym]:
        in_vectors = (vector.free_symbols for vector in self.args[1:])
        return set(self.args[0].free_symbols - self.slots.keys()).union(*in_vectors)


def slot(number: int) -> Sym:
    return sp.Symbol(f"□{number}", real=True)


@lru_cache(maxsize=1024)
def _log_normal(x: Sym, mean: Sym, cov: Sym) -> Sym:
    if not is_matrix(x):
        return -((x - mean) ** 2 / cov + sp.log(2 * sp.pi * cov)) / 2
    return -(quad(x - mean, cov) + sp.log(det(cov)) + x.rows * sp.log(2 * sp.pi)) / 2


def dot(u: Sym, v: Sym) -> Sym:
    """uᵀv for two vectors."""
    if u.shape != v.shape or u.cols != 1:
        raise sp.ShapeError(f"dot needs two vectors of one length, not {u.shape} and {v.shape}")
    if is_explicit(u) and is_explicit(v):
        return u.dot(v)
    return Dot(sp.sympify(u), sp.sympify(v))


def square(u: Sym) -> Sym:
    """‖u‖²."""
    return dot(u, u)


def quad(u: Sym, cov: Sym) -> Sym:
    """uᵀ cov⁻¹ u, the quadratic form in a Gaussian's exponent."""
    return dot(u, inv(cov) * u)


def inv(matrix: Sym) -> Sym:
    if is_explicit(matrix):
        return matrix.adjugate(method="berkowitz") / det(matrix)
    return sp.Inverse(matrix)


def det(matrix: Sym) -> Sym:
    return matrix.det(method="berkowitz") if is_explicit(matrix) else sp.Determinant(matrix)


def trace(matrix: Sym) -> Sym:
    return matrix.trace() if is_explicit(matrix) else sp.Trace(matrix)


def identity(size: Sym) -> Sym:
    return sp.Identity(size)


def normal(x: Sym, mean: Sym, cov: Sym) -> Sym:
    """N(x | mean, cov). For a vector, a `mean` of 0 is the origin and a scalar `cov` is cov·I."""
    if is_matrix(x):
        mean = sp.ZeroMatrix(*x.shape) if mean == 0 else mean
        cov = cov if is_matrix(cov) else cov * identity(x.rows)
    return Normal(*map(sp.sympify, (x, mean, cov)))


def integral(integrand: Sym, over: Sym) -> Sym:
    """The integral of a scalar over all real values of `over`, a scalar or a vector."""
    return SpaceIntegral(integrand, over)


def derivative(scalar: Sym, variable: Sym, along: Sym = None) -> Sym:
    """∂/∂`variable`. For a vector or matrix give a direction: the result is then alongᵀ∇."""
    if is_matrix(variable) and along is None:
        raise ValueError("a derivative in a vector or a matrix needs a direction, `along`")
    return Slope(scalar, variable, sp.S.One if along is None else along)


def stack(*vectors: Sym) -> Sym:
    """The vectors, one above the other."""
    return sp.BlockMatrix([[vector] for vector in vectors])


def flatten(matrix: Sym) -> Sym:
    return Flattened(matrix)


def ones(length: Sym) -> Sym:
    return Ones(sp.sympify(length))


def diag(vector: Sym) -> Sym:
    return sp.ImmutableMatrix(sp.diag(*vector)) if is_explicit(vector) else Diagonal(vector)


def diagonal_of(matrix: Sym) -> Sym:
    return matrix.diagonal().T if is_explicit(matrix) else DiagonalOf(matrix)


def entrywise(function: Callable[..., Sym], *vectors: Sym) -> Sym:
    """The vector whose n-th entry is `function` of the vectors' n-th entries."""
    if all(map(is_explicit, vectors)):
        return sp.ImmutableMatrix([*map(function, *vectors)])
    body = function(*map(slot, range(len(vectors))))
    return Entrywise(*map(sp.sympify, (body, *vectors)))


def total(vector: Sym) -> Sym:
    """The sum of a vector's entries."""
    return sum(vector) if is_explicit(vector) else dot(ones(vector.rows), vector)


def is_matrix(value: Sym) -> bool:
    return isinstance(value, sp.MatrixExpr | sp.MatrixBase)


def is_explicit(value: Sym) -> bool:
    """Whether it is a matrix that is written out entry by entry."""
    return isinstance(value, sp.MatrixBase)
