"""Matrices of any size as letters: symbols, transposes, inverses and block positions."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import reduce

import sympy as sp

from checker.proof.notation import Covariance, Sym
from checker.proof.rewriting import Polynomial, Relations, Word, add, order, scaled, tidy, times

ONE = sp.S.One


@dataclass
class Letter:
    rows: Sym
    columns: Sym
    transpose: int
    is_covariance: bool = False
    inverse: Polynomial | None = None
    # For a diagonal letter: makes the diagonal matrix of its entries' logarithms.
    log_diagonal: Callable[[], Polynomial] | None = None


class Alphabet:
    def __init__(self) -> None:
        self.letters: list[Letter] = []
        self.relations = Relations()
        self._by_meaning: dict[Hashable, int] = {}

    def letter(self, meaning: Hashable, rows: Sym, columns: Sym, symmetric: bool = False) -> int:
        if meaning not in self._by_meaning:
            self._new(meaning, rows, columns, symmetric)
        return self._by_meaning[meaning]

    def symbol(self, symbol: Sym) -> Polynomial:
        is_covariance = isinstance(symbol, Covariance)
        letter = self.letter(symbol, symbol.rows, symbol.cols, is_covariance)
        self.letters[letter].is_covariance = is_covariance
        return {(letter,): ONE}

    def transposed_word(self, word: Word) -> Word:
        return tuple(self.letters[letter].transpose for letter in reversed(word))

    def transposed(self, polynomial: Polynomial) -> Polynomial:
        return {self.transposed_word(word): c for word, c in polynomial.items()}

    def equate(self, left: Polynomial, right: Polynomial) -> None:
        difference = add(left, scaled(right, -ONE))
        for zero in (difference, self.transposed(difference)):
            self.relations.declare_zero(zero)

    def is_square(self, word: Word) -> bool:
        return all(self.letters[letter].rows == self.letters[letter].columns for letter in word)

    def inverse(self, polynomial: Polynomial, size: Sym) -> Polynomial:
        """A new letter X with XS = SX = I, unless the inverse follows from known ones."""
        if not (polynomial := tidy(polynomial)):
            raise NotImplementedError("the zero matrix has no inverse")
        word = min(polynomial, key=order)
        factor = 1 / polynomial[word]
        if len(polynomial) == 1 and len(word) != 1 and self.is_square(word):
            inverses = (self.inverse({(letter,): ONE}, size) for letter in reversed(word))
            return reduce(times, inverses, {(): factor})
        matrix = tidy(scaled(polynomial, factor))
        if len(matrix) == len(word) == 1 and (known := self.letters[word[0]].inverse):
            return scaled(known, factor)
        if (key := frozenset(matrix.items())) not in self._by_meaning:
            self._invert(key, matrix, size)
        return {(self._by_meaning[key],): factor}

    def block_positions(self, sizes: Sequence[Sym]) -> list[Polynomial]:
        """Matrices E with EᵢᵀEⱼ = δᵢⱼI and ∑EᵢEᵢᵀ = I, so that a block matrix is ∑EᵢBᵢⱼFⱼᵀ."""
        if len(sizes) == 1:
            return [{(): ONE}]
        keys = [(tuple(sizes), position) for position in range(len(sizes))]
        if is_new := keys[0] not in self._by_meaning:
            for key, size in zip(keys, sizes, strict=True):
                self._new(key, sum(sizes), size, symmetric=False)
        positions: list[Polynomial] = [{(self._by_meaning[key],): ONE} for key in keys]
        if is_new:
            for first in positions:
                for second in positions:
                    product = times(self.transposed(first), second)
                    self.equate(product, {(): ONE} if first == second else {})
            squares = (times(position, self.transposed(position)) for position in positions)
            self.equate(add(*squares), {(): ONE})
        return positions

    def _invert(self, key: Hashable, matrix: Polynomial, size: Sym) -> None:
        mirrored = self.transposed(matrix)
        symmetric = not tidy(self.relations.reduce(add(matrix, scaled(mirrored, -ONE))))
        letter = self._new(key, size, size, symmetric)
        pairs = {self.letters[letter].transpose: mirrored, letter: matrix}
        for inverse, original in pairs.items():
            self._by_meaning.setdefault(frozenset(original.items()), inverse)
            self.letters[inverse].inverse = original
            word: Polynomial = {(inverse,): ONE}
            if len(original) == 1 and len(lone := next(iter(original))) == 1:
                self.letters[lone[0]].inverse = word
            for product in (times(word, original), times(original, word)):
                self.equate(product, {(): ONE})

    def _new(self, meaning: Hashable, rows: Sym, columns: Sym, symmetric: bool) -> int:
        letter = self._by_meaning[meaning] = len(self.letters)
        self.letters.append(Letter(rows, columns, letter if symmetric else letter + 1))
        if not symmetric:
            self.letters.append(Letter(columns, rows, letter))
        return letter
