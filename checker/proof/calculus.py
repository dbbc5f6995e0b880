"""Directional derivatives at any size. sympy's own silently give 0 for ln|A|."""

import sympy as sp

from checker.proof.notation import (
    Diagonal,
    DiagonalOf,
    Dot,
    Entrywise,
    Flattened,
    Normal,
    Slope,
    Sym,
    inv,
    is_matrix,
)


def differential(node: Sym, variable: Sym, direction: Sym) -> Sym:
    """The rate at which `node` changes as `variable` moves along `direction`."""

    def d(inner: Sym) -> Sym:
        return differential(inner, variable, direction)

    def product_rule(factors: tuple[Sym, ...]) -> list[Sym]:
        changing = [i for i, factor in enumerate(factors) if factor.has(variable)]
        return [node.func(*factors[:i], d(factors[i]), *factors[i + 1 :]) for i in changing]

    if node == variable:
        return direction
    if not node.has(variable):
        return sp.ZeroMatrix(*node.shape) if is_matrix(node) else sp.S.Zero
    match node:
        case sp.Add() | sp.Transpose() | sp.Trace() | Diagonal() | DiagonalOf() | Flattened():
            return node.func(*map(d, node.args))
        case sp.MatMul():
            return sp.MatAdd(*product_rule(node.args))
        case sp.Mul() | Dot():
            return sp.Add(*product_rule(node.args))
        case sp.MatPow() if node.exp == -1:
            return sp.MatMul(-1, node, d(node.base), node)
        case sp.MatPow() if node.exp.is_Integer:
            base = node.base if node.exp > 0 else inv(node.base)
            return d(sp.MatMul(*[base] * abs(int(node.exp))))
        case Entrywise():
            body, *vectors = node.args
            terms = [Entrywise(d(body), *vectors)] * body.has(variable)
            for slot, vector in node.slots.items():
                slopes = Entrywise(differential(body, slot, sp.S.One), *vectors)
                terms += [sp.MatMul(Diagonal(slopes), d(vector))] * vector.has(variable)
            return sp.MatAdd(*terms)
        case sp.BlockMatrix():
            return sp.BlockMatrix([[*map(d, row)] for row in node.blocks.tolist()])
        case sp.MatrixBase():
            return node.applyfunc(d)
        case sp.matrices.expressions.matexpr.MatrixElement():
            return node.func(d(node.parent), node.i, node.j)
        case sp.Determinant():
            return node * sp.Trace(sp.MatMul(inv(node.arg), d(node.arg)))
        case Normal():
            return node * d(node.logarithm())
        case Slope():
            return d(differential(*node.args))
        case sp.Pow() if not node.exp.has(variable):
            return node.exp * node.base ** (node.exp - 1) * d(node.base)
        case sp.Pow():
            return node * (d(node.exp) * sp.log(node.base) + node.exp * d(node.base) / node.base)
        case sp.Function():
            changing = [(i, inner) for i, inner in enumerate(node.args, 1) if inner.has(variable)]
            return sp.Add(*(node.fdiff(i) * d(inner) for i, inner in changing))
    raise NotImplementedError(f"the derivative of {type(node).__name__}")
