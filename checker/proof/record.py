"""The lines of which a derivation consists."""

from dataclasses import dataclass, field

import sympy as sp

from checker.proof.notation import Sym
from checker.proof.prover import Evidence

# What sympy calls each sign that an expression may be claimed to have.
SIGNS = {">": "is_positive", ">=": "is_nonnegative", "<": "is_negative", "<=": "is_nonpositive"}


@dataclass(frozen=True)
class Definition:
    name: Sym
    meaning: Sym


@dataclass(frozen=True)
class Hypothesis:
    reason: str
    left: Sym
    right: Sym


@dataclass(frozen=True)
class Enumeration:
    title: str
    count: int


@dataclass(frozen=True)
class Step:
    reason: str
    result: Sym
    evidence: Evidence


@dataclass
class Chain:
    """start = … = …, step by step. A claim must end at its `goal`, or plainly have its `sign`."""

    title: str
    start: Sym
    goal: Sym | None = None
    sign: str = ""
    condition: Sym = sp.true
    steps: list[Step] = field(default_factory=list)

    @property
    def end(self) -> Sym:
        return self.steps[-1].result if self.steps else self.start

    @property
    def is_claim(self) -> bool:
        return self.goal is not None or bool(self.sign)

    @property
    def is_finished(self) -> bool:
        if self.sign:
            return bool(self.steps and getattr(self.end, SIGNS[self.sign]))
        return bool(self.steps) and self.goal in (None, self.end)


Line = Definition | Hypothesis | Enumeration | Chain
