"""Entrywise operations at any size, as diagonal matrices.

A vector v is Dᵥ·1, where the letters D are symmetric and commute with each other. A formula in
the entries of vectors is then the same formula in those letters.
"""

from functools import reduce

import sympy as sp

from checker.proof.alphabet import ONE, Alphabet
from checker.proof.notation import Sym
from checker.proof.rational import lowest_terms
from checker.proof.rewriting import Polynomial, Word, add, scaled, times
from checker.proof.scalars import Scalars


class Diagonals:
    def __init__(self, alphabet: Alphabet, scalars: Scalars) -> None:
        self._alphabet = alphabet
        self._scalars = scalars
        # The atom that stands for the n-th entry of each diagonal letter.
        self._entries: dict[int, Sym] = {}
        self._formulas: list[tuple[Sym, Sym, Polynomial]] = []

    def ones(self, size: Sym) -> Polynomial:
        count = len(self._alphabet.letters)
        ones: Polynomial = {(self._alphabet.letter(("ones", size), size, ONE),): ONE}
        if len(self._alphabet.letters) > count:
            length = times(self._alphabet.transposed(ones), ones)
            self._alphabet.equate(length, {(): size})
        return ones

    def entry(self, vector: Polynomial, size: Sym) -> Sym:
        """The n-th entry of a vector, as a scalar."""
        return sp.Add(*(c * self._entry(word, size) for word, c in vector.items()))

    def matrix(self, formula: Sym, size: Sym) -> Polynomial:
        """The diagonal matrix whose n-th entry is that scalar."""
        for known, known_size, matrix in self._formulas:
            if known_size == size and self._scalars.is_zero(known - formula):
                return matrix
        self._formulas.append((formula, size, matrix := self._matrix(lowest_terms(formula), size)))
        return matrix

    def _entry(self, word: Word, size: Sym) -> Sym:
        if word in self.ones(size):
            return ONE
        if word and word[0] in self._entries:
            return self._entries[word[0]] * self._entry(word[1:], size)
        atom = self._scalars.atom(("entry", word))
        if atom not in self._scalars.varying:
            self._scalars.varying.add(atom)
            spelled_out = times(self._letter(atom, size), self.ones(size))
            self._alphabet.equate(spelled_out, {word: ONE})
        return atom

    def _matrix(self, formula: Sym, size: Sym) -> Polynomial:
        if not formula.free_symbols & self._scalars.varying:
            return scaled({(): ONE}, formula)
        if formula.is_Symbol:
            return self._letter(formula, size)
        if formula.is_Pow:
            base = self._matrix(formula.base, size)
            base = self._alphabet.inverse(base, size) if formula.exp < 0 else base
            return reduce(times, [base] * abs(int(formula.exp)))
        parts = [self._matrix(inner, size) for inner in formula.args]
        return add(*parts) if formula.is_Add else reduce(times, parts)

    def _letter(self, atom: Sym, size: Sym) -> Polynomial:
        letter = self._alphabet.letter(atom, size, size, symmetric=True)
        if letter not in self._entries:
            for other in self._entries:
                if self._alphabet.letters[other].rows == size:
                    self._alphabet.equate({(letter, other): ONE}, {(other, letter): ONE})
            self._entries[letter] = atom
            self._alphabet.letters[letter].log_diagonal = lambda: self.matrix(
                self._scalars.log_abs(atom), size
            )
        return {(letter,): ONE}

    def trace_as_sum(self, word: Word, size: Sym) -> Polynomial | None:
        """tr(D) = 1ᵀD·1, for a product of diagonal letters."""
        if not all(map(self._is_diagonal, word)):
            return None
        ones = self.ones(size)
        return times(times(self._alphabet.transposed(ones), {word: ONE}), ones)

    def _is_diagonal(self, letter: int) -> bool:
        inverted = self._alphabet.letters[letter].inverse or {(-1,): ONE}
        return letter in self._entries or all(set(w) <= self._entries.keys() for w in inverted)
