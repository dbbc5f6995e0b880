"""The scalars that matrices of any size give: inner products, traces and determinants."""

from itertools import pairwise, product

import sympy as sp

from checker.proof.alphabet import ONE, Alphabet
from checker.proof.diagonals import Diagonals
from checker.proof.notation import Sym
from checker.proof.rewriting import Polynomial, Word, collect, order, scaled, tidy, times
from checker.proof.scalars import Scalars


class Contractions:
    def __init__(self, alphabet: Alphabet, scalars: Scalars, diagonals: Diagonals) -> None:
        self._diagonals = diagonals
        self._alphabet = alphabet
        self._letters = alphabet.letters
        self._reduce = alphabet.relations.reduce
        self._scalars = scalars

    def settled(self, polynomial: Polynomial) -> Polynomial:
        """Reduced, with each 1×1 stretch of a word moved into the coefficient."""
        terms = []
        for word, coefficient in self._reduce(polynomial).items():
            if cuts := self._cuts(word):
                coefficient *= sp.Mul(*(self._inner(word[a:b]) for a, b in pairwise(cuts)))
                word = word[: cuts[0]] + word[cuts[-1] :]
            terms.append((word, coefficient))
        return collect(terms)

    def trace(self, polynomial: Polynomial, size: Sym) -> Sym:
        return sp.Add(*(c * self._trace(word, size) for word, c in polynomial.items()))

    def determinant(self, polynomial: Polynomial, size: Sym) -> Sym:
        if size == 1:
            return self.trace(polynomial, size)
        polynomial, factor = self._simplest_multiple(tidy(self._reduce(polynomial)), size)
        if not polynomial:
            return sp.S.Zero
        polynomial = min(polynomial, self._alphabet.transposed(polynomial), key=_complexity)
        smallest, largest = min(polynomial, key=order), max(polynomial, key=order)
        factor *= self._scalars.power(polynomial[smallest], size)
        polynomial = tidy(scaled(polynomial, 1 / polynomial[smallest]))
        if len(polynomial) == 1 and self._alphabet.is_square(smallest):
            return factor * sp.Mul(*map(self._letter_determinant, smallest))
        if len(polynomial) == 2 and not smallest:
            # Sylvester: |I + UV| = |I + VU|.
            if self._cuts(largest):
                return factor * (1 + polynomial[largest] * self._trace(largest, size))
            polynomial = {(): ONE, self._cyclic(largest): polynomial[largest]}
        return factor * self._scalars.atom(("det", frozenset(polynomial.items())))

    def _cuts(self, word: Word) -> list[int]:
        """The places in a word where the running dimension is 1."""
        sizes = [self._letters[letter].rows for letter in word[:1]]
        sizes += [self._letters[letter].columns for letter in word]
        return [place for place, size in enumerate(sizes) if size == 1]

    def _inner(self, word: Word) -> Sym:
        """A 1×1 word equals its transpose, so the mean of the two has one normal form."""
        both = collect([(word, ONE / 2), (self._alphabet.transposed_word(word), ONE / 2)])
        total = sp.S.Zero
        for reduced, coefficient in self._reduce(both).items():
            for start, end in pairwise(self._cuts(reduced)):
                stretch = reduced[start:end]
                stretch = min(stretch, self._alphabet.transposed_word(stretch))
                coefficient *= self._scalars.atom(("inner", stretch))
            total += coefficient
        return total

    def _trace(self, word: Word, size: Sym) -> Sym:
        if not word:
            return size
        if cuts := self._cuts(word):
            return self.settled({word[cuts[0] :] + word[: cuts[0]]: ONE}).get((), sp.S.Zero)
        if as_sum := self._diagonals.trace_as_sum(word, size):
            return self.trace(as_sum, ONE)
        cyclic = self._cyclic(word)
        for rotation in self._rotations(word):
            reduced = self._reduce({rotation: ONE})
            if all(order(self._cyclic(other)) < order(cyclic) for other in reduced):
                return self.trace(reduced, self._letters[rotation[0]].rows)
        return self._scalars.atom(("trace", cyclic))

    def _rotations(self, word: Word) -> list[Word]:
        mirrored = self._alphabet.transposed_word(word)
        return sorted(w[k:] + w[:k] for w in (word, mirrored) for k in range(len(word)))

    def _cyclic(self, word: Word) -> Word:
        return min(self._rotations(word), default=())

    def _letter_determinant(self, number: int) -> Sym:
        letter = self._letters[number]
        # An inverse is always a later letter than those that it inverts.
        if letter.inverse and all(max(word, default=0) < number for word in letter.inverse):
            return 1 / self.determinant(letter.inverse, letter.rows)
        if letter.log_diagonal:
            log_size = self.trace(letter.log_diagonal(), letter.rows)
            return self._scalars.sign(("det", number)) * self._scalars.exp(log_size)
        return self._scalars.atom(("det", min(number, letter.transpose)), letter.is_covariance)

    def _simplest_multiple(self, polynomial: Polynomial, size: Sym) -> tuple[Polynomial, Sym]:
        """LPR for the invertible letters L and R that make it simplest, and 1/(|L||R|)."""
        words: list[Word] = [()]
        words += [
            (number,)
            for number, letter in enumerate(self._letters)
            if letter.rows == size and [*map(len, letter.inverse or ())] == [1]
        ]
        factor = ONE
        while len(polynomial) > 1:
            multiples = {
                (left, right): self._reduce(times(times({left: ONE}, polynomial), {right: ONE}))
                for left, right in product(words, repeat=2)
            }
            left, right = min(multiples, key=lambda pair: _complexity(multiples[pair]))
            if not left + right:
                break
            polynomial = tidy(multiples[left, right])
            factor /= sp.Mul(*map(self._letter_determinant, left + right))
        return polynomial, factor


def _complexity(polynomial: Polynomial) -> tuple[bool, list[tuple[int, Word]]]:
    """I + UV is the simplest, since Sylvester's identity applies to it."""
    is_sylvester = len(polynomial) == 2 and () in polynomial
    return not is_sylvester, sorted(map(order, polynomial), reverse=True)
