"""A derivation: definitions, and chains of named steps."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import sympy as sp

from checker.proof.evaluation import Evaluator, OutOfReach
from checker.proof.notation import Covariance, Sym, is_matrix
from checker.proof.points import Point
from checker.proof.printing import derivation_text
from checker.proof.prover import SECONDS_A_METHOD, Evidence, prove
from checker.proof.record import SIGNS, Chain, Definition, Enumeration, Hypothesis, Line, Step
from checker.proof.scope import Scope
from checker.proof.spot_checks import gap_between
from checker.proof.theorems import THEOREMS
from checker.time_limit import holds_within

__all__ = ["Evidence", "Proof", "ProofError"]

_CROSS_CHECKS = 2
_CHECKS_WITHOUT_PROOF = 8


class ProofError(Exception):
    """A step is false or cannot be decided, or the steps do not reach their claim."""


class Proof:
    """Each step is tried at `points` and then proved, as strongly as it can be."""

    def __init__(self, points: Sequence[Point] = ()) -> None:
        rng = np.random.default_rng()
        self.points = points or [Point({}, rng) for _ in range(8 * _CHECKS_WITHOUT_PROOF)]
        self.scope = Scope()
        self.lines: list[Line] = []
        self.cited: set[str] = set()
        self._strongest = Evidence.PROVED
        self._symbols: dict[str, Sym] = {}
        self._evaluators = [Evaluator(self.scope, point) for point in self.points]

    def __repr__(self) -> str:
        return derivation_text(self.lines, self.cited)

    def size(self, name: str) -> Sym:
        self.scope.sizes.add(size := self.integer(name, positive=True))
        return size

    def integer(self, name: str, positive: bool = False) -> Sym:
        return self._declare(sp.Symbol(name, integer=True, positive=positive or None))

    def table(self, name: str, *shape: int) -> Any:
        """A numpy array of positive symbols, on which a solution can be run."""
        self._strongest = Evidence.PROVED_FIXED
        entries = np.empty(shape, dtype=object)
        for index in np.ndindex(*shape):
            entries[index] = self.scalar(f"{name}_{''.join(map(str, index))}", positive=True)
        return entries

    def scalar(self, name: str, positive: bool = False) -> Sym:
        return self._declare(sp.Symbol(name, **{"positive" if positive else "real": True}))

    def vector(self, name: str, length: Sym) -> Sym:
        return self.matrix(name, length, 1)

    def matrix(self, name: str, rows: Sym, columns: Sym) -> Sym:
        return self._declare(sp.MatrixSymbol(name, rows, columns))

    def covariance(self, name: str, size: Sym) -> Sym:
        return self._declare(Covariance(name, size, size))

    def define(self, name: str, meaning: Sym) -> Sym:
        """Give an expression a name, which steps may use and the derivation may return."""
        meaning = _exact(meaning)
        if name in self._symbols:
            if self.scope.definitions.get(self._symbols[name]) == meaning:
                return self._symbols[name]
            raise ProofError(f"{name} already means something else.")
        if is_matrix(meaning):
            symbol = self.matrix(name, *meaning.shape)
        else:
            symbol = self.scalar(name, positive=bool(meaning.is_positive))
        self.scope.definitions[symbol] = meaning
        self.lines.append(Definition(symbol, meaning))
        return symbol

    def define_function(self, name: str, body: Callable[..., Sym]) -> Callable[..., Sym]:
        """Name a function of symbols. Each use of it is a definition of its own."""
        return lambda *arguments: self.define(applied(name, arguments), body(*arguments))

    def assume(self, reason: str, left: Sym, right: Sym, citing: str = "") -> None:
        """State an equation that the problem guarantees. It is tried at every point."""
        left, right = _exact(left), _exact(right)
        if citing:
            self.cite(citing)
        self.scope.hypotheses.append((left, right))
        self._try_at_points(f"The hypothesis '{reason}'", left, right, len(self.points))
        self.lines.append(Hypothesis(reason, left, right))

    def cite(self, theorem: str) -> None:
        """Record that the argument rests on a textbook theorem."""
        if theorem not in THEOREMS:
            raise ProofError(f"Only these may be cited: {'; '.join(THEOREMS)}.")
        self.cited.add(theorem)

    @contextmanager
    def case(self, condition: Sym) -> Iterator[None]:
        """Inside, `condition` picks the branch of a Piecewise, and the points that are tried."""
        outer = self.scope.condition
        self.scope.condition = sp.And(outer, condition)
        try:
            yield
        finally:
            self.scope.condition = outer

    def claim(self, title: str, left: Sym, right: Sym) -> None:
        """State what is to be shown. The steps that follow lead from `left` to `right`."""
        self.lines.append(Chain(title, _exact(left), _exact(right), "", self.scope.condition))

    def claim_sign(self, title: str, left: Sym, sign: str) -> None:
        """State that `left` is >, >=, < or <= 0. The steps lead to a form that makes it plain."""
        if sign not in SIGNS:
            raise ProofError(f"A sign is one of {', '.join(SIGNS)}.")
        self.lines.append(Chain(title, _exact(left), None, sign, self.scope.condition))

    def lemma(self, title: str, start: Sym) -> None:
        """Begin a chain of steps on the side."""
        self.lines.append(Chain(title, _exact(start), None, "", self.scope.condition))

    def start(self, expression: Sym) -> None:
        """Begin a chain that needs no title."""
        self.lemma("working", expression)

    def exhaust(self, title: str, instances: Iterable[Any], holds: Callable[[Any], Any]) -> None:
        """Prove a claim about every instance of a finite kind, by trying each."""
        count = 0
        for count, instance in enumerate(instances, start=1):
            if not holds(instance):
                raise ProofError(f"'{title}' is false for instance {count}: {instance}.")
        if count < 2:
            raise ProofError(f"'{title}' enumerates {count} instances, which is no enumeration.")
        self._strongest = Evidence.PROVED_FIXED
        self.lines.append(Enumeration(title, count))

    def step(self, reason: str, result: Sym) -> Evidence:
        """Assert that the chain's last expression equals `result`."""
        if not self.chains:
            raise ProofError("Begin with `start`, `claim` or `lemma`.")
        chain = self.chains[-1]
        left, right = chain.end, _exact(result)
        where = f"The step '{reason}' of '{chain.title}'"
        if left == right:
            raise ProofError(f"{where} has the same expression on both sides.")
        if getattr(left, "shape", None) != getattr(right, "shape", None):
            raise ProofError(f"{where} changes the shape.")
        self._note_sizes(left, right)
        self._try_at_points(where, left, right, _CROSS_CHECKS)
        evidence = prove(self.scope, left, right, self.cited)
        if evidence is Evidence.CHECKED:
            self._try_at_points(where, left, right, _CHECKS_WITHOUT_PROOF)
        chain.steps.append(Step(reason, right, evidence))
        return evidence

    @property
    def chains(self) -> list[Chain]:
        return [line for line in self.lines if isinstance(line, Chain)]

    def conclude(self) -> Evidence:
        """Check that every claim was reached, and give the evidence of the weakest step."""
        has_enumeration = any(isinstance(line, Enumeration) for line in self.lines)
        if not has_enumeration and not any(chain.is_claim for chain in self.chains):
            raise ProofError("The derivation makes no claim.")
        for chain in self.chains:
            if not chain.is_finished:
                raise ProofError(f"The steps of '{chain.title}' stop short of the claim.")
            if self.scope.unfold_all(chain.start) == self.scope.unfold_all(chain.end):
                raise ProofError(f"'{chain.title}' only restates a definition.")
        steps = (step.evidence for chain in self.chains for step in chain.steps)
        return min([self._strongest, *steps])

    def _note_sizes(self, *sides: Sym) -> None:
        """A matrix that was made with sympy itself may have a plain symbol for its size."""
        for matrix in sp.Tuple(*sides).atoms(sp.MatrixSymbol):
            for length in matrix.shape:
                self.scope.sizes |= length.free_symbols
                for point in self.points:
                    point.size(length)

    def _declare(self, symbol: Sym) -> Sym:
        if self._symbols.setdefault(symbol.name, symbol) != symbol:
            raise ProofError(f"{symbol.name} already means something else.")
        return symbol

    def _try_at_points(self, where: str, left: Sym, right: Sym, wanted: int) -> None:
        obstacle = "it takes too long"

        def agree_at_enough_points() -> bool:
            nonlocal obstacle
            agreed = 0
            for evaluate in self._evaluators:
                try:
                    gap = gap_between(evaluate, left, right)
                except OutOfReach as problem:
                    obstacle = str(problem)
                    continue
                if gap:
                    raise ProofError(f"{where} is false: at one point it gives {gap}.")
                if (agreed := agreed + 1) == wanted:
                    break
            return agreed >= min(wanted, _CROSS_CHECKS, len(self.points))

        if not holds_within(SECONDS_A_METHOD, agree_at_enough_points):
            raise ProofError(f"{where} cannot be evaluated: {obstacle}.")


def applied(function: str, arguments: Sequence[Sym]) -> str:
    """The name of the symbol that stands for a function at those arguments."""
    return f"{function}({', '.join(map(str, arguments))})"


def _exact(expression: Sym) -> Sym:
    """0.5 is meant as a half."""
    if isinstance(expression, np.ndarray):
        rows = expression if expression.ndim == 2 else expression.ravel()
        expression = sp.ImmutableMatrix(rows) if expression.ndim else expression.item()
    expression = sp.sympify(expression, strict=True)
    return expression.xreplace(
        {x: sp.nsimplify(x, rational=True) for x in expression.atoms(sp.Float)}
    )
