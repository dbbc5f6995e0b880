"""Scalars as rational functions of atoms, with exact rules for exp and log."""

from collections.abc import Hashable
from operator import mul, sub

import sympy as sp

from checker.proof.notation import Sym
from checker.proof.rational import factors, lowest_terms, numerator


class Scalars:
    """Atoms stand for exp(u), for ln|f| with f irreducible, and for anything opaque."""

    def __init__(self) -> None:
        # Atoms that stand for the n-th entry of something, and so are no ordinary scalars.
        self.varying: set[Sym] = set()
        # Expressions that the derivation's hypotheses make zero.
        self.zeros: tuple[Sym, ...] = ()
        self._atoms: dict[Hashable, Sym] = {}
        self._exponents: dict[Sym, Sym] = {}
        self._logarithms: dict[Sym, Sym] = {}
        self._signs: set[Sym] = set()

    def atom(self, meaning: Hashable, positive: bool = False) -> Sym:
        if meaning not in self._atoms:
            # Numbered in order, so that the polynomial rings of one step serve the next.
            sign = {"positive" if positive else "real": True}
            self._atoms[meaning] = sp.Symbol(f"#{len(self._atoms):04}", **sign)
            inside = meaning if isinstance(meaning, tuple) else ()
            if any(isinstance(x, sp.Expr) and x.free_symbols & self.varying for x in inside):
                self.varying.add(self._atoms[meaning])
        return self._atoms[meaning]

    def exp(self, exponent: Sym) -> Sym:
        if (exponent := lowest_terms(exponent)) == 0:
            return sp.S.One
        atom = self.atom(("exp", exponent), positive=True)
        self._exponents[atom] = exponent
        return atom

    def log_abs(self, value: Sym) -> Sym:
        """ln|value|, which splits over factors whatever their signs."""
        constant, powers = factors(value)
        primes = [(sp.S(prime), power) for prime, power in sp.factorrat(abs(constant)).items()]
        return sp.Add(*(power * self._log_factor(factor) for factor, power in primes + powers))

    def power(self, base: Sym, exponent: Sym) -> Sym:
        if exponent.is_Integer:
            return base**exponent
        size = self.exp(exponent * self.log_abs(base))
        if base.is_positive or (exponent.is_Rational and exponent.q % 2 == 0):
            return size
        return size * self.sign((lowest_terms(base), lowest_terms(exponent)))

    def sign(self, meaning: tuple[Hashable, ...]) -> Sym:
        """An unknown factor of size 1."""
        self._signs.add(atom := self.atom(("sign", *meaning)))
        return atom

    def is_zero(self, value: Sym) -> bool:
        """Terms cancel only where their exponentials differ by a rational factor."""
        top = numerator(value, self.zeros)
        symbols = top.ring.symbols
        is_exponential = [symbol in self._exponents for symbol in symbols]
        if not top or not any(is_exponential):
            return not top
        by_exponentials: dict[tuple[int, ...], dict[tuple[int, ...], Sym]] = {}
        for powers, coefficient in top.items():
            outer = tuple(map(mul, powers, is_exponential))
            by_exponentials.setdefault(outer, {})[tuple(map(sub, powers, outer))] = coefficient
        groups: dict[Sym, Sym] = {}
        for outer, terms in by_exponentials.items():
            coefficient = top.ring.from_dict(terms).as_expr()
            pairs = zip(outer, symbols, strict=True)
            exponent = sp.Add(*(power * self._exponents[atom] for power, atom in pairs if power))
            for known in groups:
                if (ratio := self._rational_exp(exponent - known)) is not None:
                    groups[known] += coefficient * ratio
                    break
            else:
                groups[exponent] = coefficient
        return not any(numerator(total, self.zeros) for total in groups.values())

    def _rational_exp(self, exponent: Sym) -> Sym | None:
        """exp(exponent), if the exponent is a whole-number combination of logarithms."""
        ratio = sp.S.One
        for term in sp.Add.make_args(lowest_terms(exponent)):
            power, atom = term.as_coeff_Mul()
            if power == 0:
                continue
            if atom not in self._logarithms or not power.is_Integer:
                return None
            factor = self._logarithms[atom]
            if not (factor.is_positive or power % 2 == 0):
                return None
            ratio *= factor**power
        return ratio

    def _log_factor(self, factor: Sym) -> Sym:
        if factor in self._exponents:
            return self._exponents[factor]
        if factor in self._signs:
            return sp.S.Zero
        atom = self.atom(("log", factor))
        self._logarithms[atom] = factor
        return atom
