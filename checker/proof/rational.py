"""Exact rational functions. Denominators stay factored, which spares sympy's slow gcds."""

from collections import Counter
from functools import lru_cache
from math import prod
from typing import Any

import sympy as sp

from checker.proof.notation import Sym

# A polynomial over a product of powers of irreducible monic polynomials.
Quotient = tuple[Any, Counter[Any]]


def numerator(value: Sym, zeros: tuple[Sym, ...] = ()) -> Any:
    """A sparse polynomial that is zero if `value` is, given that each of `zeros` is."""
    ring = _ring_of(sp.Tuple(value, *zeros))
    top = _quotient(value, ring)[0]
    return top.rem([g.set_ring(ring) for g in _basis(zeros)]) if top and zeros else top


@lru_cache(maxsize=64)
def _basis(zeros: tuple[Sym, ...]) -> list[Any]:
    ring = _ring_of(sp.Tuple(*zeros))
    tops = [top for zero in zeros if (top := _quotient(zero, ring)[0])]
    basis: list[Any] = sp.polys.groebnertools.groebner(tops, ring)
    if any(polynomial.is_ground for polynomial in basis):
        raise NotImplementedError("the hypotheses contradict each other")
    return basis


@lru_cache(maxsize=4096)
def lowest_terms(value: Sym) -> Sym:
    """The same expression for all ways of writing one rational function."""
    if value.is_Atom:
        return value
    top, bottom = _reduced(*_quotient(value, _ring_of(value)))
    return top.as_expr() / sp.Mul(*(factor.as_expr() ** n for factor, n in bottom.items()))


@lru_cache(maxsize=4096)
def factors(value: Sym) -> tuple[Sym, list[tuple[Sym, int]]]:
    """A rational number, and irreducible polynomials with their powers, negative ones too."""
    top, bottom = _reduced(*_quotient(value, _ring_of(value)))
    constant, powers = _factored(top)
    powers.subtract(bottom)
    return sp.QQ.to_sympy(constant), [(factor.as_expr(), n) for factor, n in powers.items()]


def _ring_of(value: Sym) -> Any:
    symbols = sorted(value.free_symbols, key=lambda s: (s.name, getattr(s, "dummy_index", 0)))
    return sp.polys.rings.PolyRing(symbols or [sp.Symbol("unused")], sp.QQ)


def _quotient(value: Sym, ring: Any) -> Quotient:
    if value.is_Symbol:
        return ring.gens[ring.symbols.index(value)], Counter()
    if value.is_Rational:
        return ring.ground_new(sp.QQ(value.p, value.q)), Counter()
    if value.is_Pow and value.exp.is_Integer:
        top, bottom = _quotient(value.base, ring)
        if value.exp < 0:
            constant, powers = _factored(top)
            top, bottom = _expanded(bottom, ring) * (1 / constant), powers
        power = abs(int(value.exp))
        return top**power, Counter({factor: n * power for factor, n in bottom.items()})
    if not (value.is_Add or value.is_Mul):
        raise NotImplementedError(f"{value} is not a rational function")
    parts = [_quotient(inner, ring) for inner in value.args]
    common: Counter[Any] = Counter()
    for _, bottom in parts:
        common = common + bottom if value.is_Mul else common | bottom
    if value.is_Mul:
        return prod(top for top, _ in parts), common
    return sum(top * _expanded(common - bottom, ring) for top, bottom in parts), common


def _expanded(powers: Counter[Any], ring: Any) -> Any:
    return prod((factor**power for factor, power in powers.items()), start=ring.one)


def _reduced(top: Any, bottom: Counter[Any]) -> Quotient:
    for factor in list(bottom):
        while bottom[factor] and not (division := top.div(factor))[1]:
            top = division[0]
            bottom[factor] -= 1
    return top, +bottom


def _factored(polynomial: Any) -> tuple[Any, Counter[Any]]:
    if not polynomial:
        raise NotImplementedError("a division by zero, or its logarithm")
    ring = polynomial.ring
    # Factoring is dense, so it is done in the symbols that occur and no others.
    used = [symbol for symbol, n in zip(ring.symbols, polynomial.degrees(), strict=True) if n]
    found = _irreducibles(tuple(used), polynomial.as_expr()) if used else ()
    return polynomial.LC, Counter({factor.set_ring(ring).monic(): n for factor, n in found})


@lru_cache(maxsize=4096)
def _irreducibles(symbols: tuple[Sym, ...], polynomial: Sym) -> tuple[tuple[Any, int], ...]:
    """One denominator comes up in step after step, each with a ring of its own."""
    return tuple(sp.polys.rings.PolyRing(symbols, sp.QQ).from_expr(polynomial).factor_list()[1])
