"""Integrals of a Gaussian density times a polynomial: of degree at most two, for a vector."""

from collections.abc import Callable, Iterator
from itertools import product

import sympy as sp

from checker.proof.notation import Dot, Normal, Sym, is_matrix


def gaussian_integral(integrand: Sym, variable: Sym) -> Sym:
    """The integral in closed form, or NotImplementedError if it is not of that kind."""
    total = sp.S.Zero
    for factors in _terms(integrand, variable):
        densities, rest = sp.sift(factors, _is_density_of(variable), binary=True)
        if len(densities) != 1:
            raise NotImplementedError("not one Gaussian density")
        x, mean, cov = densities[0].args
        total += _expectation(sp.Mul(*rest), variable, mean if x == variable else x, cov)
    return total


def _is_density_of(variable: Sym) -> Callable[[Sym], bool]:
    def test(factor: Sym) -> bool:
        if not isinstance(factor, Normal) or variable not in factor.args[:2]:
            return False
        return sum(argument.has(variable) for argument in factor.args) == 1

    return test


def _terms(node: Sym, variable: Sym) -> list[tuple[Sym, ...]]:
    """A sum of products, multiplied out only as far as it takes to free the densities."""
    if any(density.has(variable) for density in node.atoms(Normal)):
        if node.is_Add:
            return [term for inner in node.args for term in _terms(inner, variable)]
        if node.is_Mul:
            choices = product(*(_terms(inner, variable) for inner in node.args))
            return [sum(choice, ()) for choice in choices]
    return [(node,)]


def _expectation(polynomial: Sym, x: Sym, mean: Sym, cov: Sym) -> Sym:
    """E[p(x)] = p(mean) + ½ tr(cov ∇∇p)."""
    if not is_matrix(x) and polynomial.is_polynomial(x):
        terms = sp.Poly(polynomial.xreplace({x: mean + x}), x).terms()
        even = ((k, weight) for (k,), weight in terms if k % 2 == 0)
        return sp.Add(*(weight * sp.factorial2(k - 1) * cov ** (k // 2) for k, weight in even))
    if _degree(polynomial, x) > 2:
        raise NotImplementedError("a polynomial of degree above two")
    spread = sp.Add(*(weight * sp.Trace(form * cov) for weight, form in _forms(polynomial, x)))
    return polynomial.xreplace({x: mean}) + spread


def _degree(node: Sym, x: Sym) -> int:
    if node == x or not node.has(x):
        return int(node == x)
    match node:
        case sp.Add() | sp.Transpose():
            return max(_degree(inner, x) for inner in node.args)
        case sp.Mul() | Dot():
            return sum(_degree(inner, x) for inner in node.args)
        case sp.Pow() if node.exp.is_Integer and node.exp > 0:
            return int(node.exp) * _degree(node.base, x)
    raise NotImplementedError("not a polynomial")


def _forms(node: Sym, x: Sym) -> Iterator[tuple[Sym, Sym]]:
    """Weights and matrices Q such that the terms of degree two are ∑ weight·xᵀQx."""
    if _degree(node, x) < 2:
        return
    if node.is_Add:
        for inner in node.args:
            yield from _forms(inner, x)
        return
    if isinstance(node, Dot):
        yield sp.S.One, _jacobian(node.args[0], x).T * _jacobian(node.args[1], x)
        return
    factors = [node.base] * 2 if node.is_Pow else node.args
    changing, constant = sp.sift(factors, lambda factor: factor.has(x), binary=True)
    if len(changing) == 2:
        yield sp.Mul(*constant), _jacobian(changing[0], x).T * _jacobian(changing[1], x)
    else:
        yield from ((sp.Mul(*constant) * w, form) for w, form in _forms(changing[0], x))


def _jacobian(node: Sym, x: Sym) -> Sym:
    """The matrix J in an affine `node` = Jx + constant: one row, if the node is a scalar."""
    if _degree(node, x) != 1:
        raise NotImplementedError("not affine")
    if node == x:
        return sp.Identity(x.rows)
    changing, constant = sp.sift(node.args, lambda inner: inner.has(x), binary=True)
    if isinstance(node, sp.Add):
        return sp.MatAdd(*(_jacobian(inner, x) for inner in changing))
    if isinstance(node, Dot):
        return constant[0].T * _jacobian(changing[0], x)
    if not is_matrix(node) or (isinstance(node, sp.MatMul) and changing[0] == node.args[-1]):
        return sp.MatMul(*constant, _jacobian(changing[0], x))
    raise NotImplementedError("the vector is not the last factor")
