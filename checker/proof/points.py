"""Values for a derivation's symbols."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import sympy as sp

from checker.proof.notation import Covariance, Sym


class Point:
    """Values by name. A symbol that has none is given one that fits its assumptions."""

    def __init__(self, known: Mapping[str, Any], rng: np.random.Generator) -> None:
        self.known = dict(known)
        self._rng = rng

    def __getitem__(self, symbol: Sym) -> Any:
        if symbol.name not in self.known:
            self.known[symbol.name] = self._invent(symbol)
        return self.known[symbol.name]

    def size(self, length: Sym) -> int:
        length = sp.sympify(length)
        for symbol in sorted(length.free_symbols, key=str):
            if symbol.name not in self.known:
                self.known[symbol.name] = self._invent_size()
        return int(length.xreplace({symbol: self[symbol] for symbol in length.free_symbols}))

    def _invent_size(self) -> Any:
        return int(self._rng.integers(2, 5))

    def _invent(self, symbol: Sym) -> Any:
        if isinstance(symbol, sp.MatrixSymbol):
            matrix = self._rng.normal(size=[self.size(length) for length in symbol.shape])
            if isinstance(symbol, Covariance):
                matrix = matrix @ matrix.T + np.eye(len(matrix))
                return (matrix + matrix.T) / 2
            return matrix
        if symbol.is_integer:
            return self._invent_size()
        value = self._rng.uniform(0.2, 3.0)
        is_negative = symbol.is_nonpositive or (
            not symbol.is_nonnegative and self._rng.random() < 0.5
        )
        return -value if is_negative else value


class SymbolicPoint(Point):
    """Small sizes above 1, with a symbol for each entry."""

    def __init__(self, size_symbols: set[Sym]) -> None:
        self.known = {}
        self._size_symbols = size_symbols
        self._sizes = 0

    def _invent(self, symbol: Sym) -> Any:
        if not isinstance(symbol, sp.MatrixSymbol):
            return sp.Integer(self.size(symbol)) if symbol in self._size_symbols else symbol
        entries = np.empty([self.size(length) for length in symbol.shape], dtype=object)
        for i, j in np.ndindex(entries.shape):
            mirrored = isinstance(symbol, Covariance) and j < i
            entries[i, j] = entries[j, i] if mirrored else sp.Dummy(real=True)
        return entries

    def _invent_size(self) -> Any:
        self._sizes += 1
        return sp.Integer(3 - self._sizes % 2)
