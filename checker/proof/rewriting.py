"""Polynomials in letters that do not commute, and their reduction by known relations."""

import heapq
from collections.abc import Iterable

import sympy as sp

from checker.proof.notation import Sym
from checker.proof.rational import lowest_terms

Word = tuple[int, ...]
Polynomial = dict[Word, Sym]

_MAX_COMPLETION_STEPS = 1_500


def order(word: Word) -> tuple[int, Word]:
    return len(word), word


def collect(terms: Iterable[tuple[Word, Sym]]) -> Polynomial:
    total: Polynomial = {}
    for word, coefficient in terms:
        total[word] = total[word] + coefficient if word in total else coefficient
    return {word: coefficient for word, coefficient in total.items() if coefficient != 0}


def add(*polynomials: Polynomial) -> Polynomial:
    return collect(term for polynomial in polynomials for term in polynomial.items())


def times(left: Polynomial, right: Polynomial) -> Polynomial:
    return collect((u + v, a * b) for u, a in left.items() for v, b in right.items())


def scaled(polynomial: Polynomial, factor: Sym) -> Polynomial:
    return collect((word, coefficient * factor) for word, coefficient in polynomial.items())


def tidy(polynomial: Polynomial) -> Polynomial:
    """With each coefficient in lowest terms, so that equal polynomials look the same."""
    return collect((word, lowest_terms(c)) for word, c in polynomial.items())


class Relations:
    """Rules that replace a word by smaller ones, extended by a bounded Gröbner completion."""

    def __init__(self) -> None:
        self.changes = 0
        self._rules: dict[Word, Polynomial] = {}
        self._overlaps: list[tuple[int, Word, Word, int]] = []
        self._steps = 0

    def reduce(self, polynomial: Polynomial) -> Polynomial:
        pending, done = dict(polynomial), []
        while pending:
            word = max(pending, key=order)
            coefficient = pending.pop(word)
            if (replacement := self._rewrite(word)) is None:
                done.append((word, coefficient))
            else:
                pending = add(pending, scaled(replacement, coefficient))
        return collect(done)

    def declare_zero(self, polynomial: Polynomial) -> None:
        if not (polynomial := tidy(self.reduce(polynomial))):
            return
        lead = max(polynomial, key=order)
        if not lead:
            raise NotImplementedError("the matrices that are inverted cannot all be invertible")
        rest = tidy(scaled(polynomial, -1 / polynomial.pop(lead)))
        # A word can hold the lead, or overlap it, only if it has the lead's first or last letter.
        related = [word for word in self._rules if lead[0] in word or lead[-1] in word]
        superseded = {old: self._rules.pop(old) for old in related if _holds(old, lead)}
        self._rules[lead] = rest
        self.changes += 1
        for other in filter(self._rules.__contains__, [*related, lead]):
            for left, right in {(lead, other), (other, lead)}:
                for shared in range(1, min(len(left), len(right))):
                    if left[-shared:] == right[:shared]:
                        degree = len(left) + len(right) - shared
                        heapq.heappush(self._overlaps, (degree, left, right, shared))
        for old, replacement in superseded.items():
            self.declare_zero(add({old: sp.S.NegativeOne}, replacement))

    def complete(self, degree: int) -> None:
        """Where two rules overlap in a word, both of its rewritings must be equal."""
        one = sp.S.One
        while self._overlaps and self._overlaps[0][0] <= degree:
            if self._steps >= _MAX_COMPLETION_STEPS:
                return
            _, left, right, shared = heapq.heappop(self._overlaps)
            if left in self._rules and right in self._rules:
                self._steps += 1
                by_left = times(self._rules[left], {right[shared:]: one})
                by_right = times({left[:-shared]: -one}, self._rules[right])
                self.declare_zero(add(by_left, by_right))

    def _rewrite(self, word: Word) -> Polynomial | None:
        for start in range(len(word)):
            for end in range(start + 1, len(word) + 1):
                if (rule := self._rules.get(word[start:end])) is not None:
                    return {word[:start] + middle + word[end:]: c for middle, c in rule.items()}
        return None


def _holds(word: Word, part: Word) -> bool:
    return any(word[start : start + len(part)] == part for start in range(len(word)))
