"""What an audit reports."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal, get_args

Verdict = Literal["holds", "wrong", "unchecked", "definition"]


@dataclass(frozen=True)
class Step:
    """One =, ∝ or ≈. The sides are the author's own LaTeX."""

    file: str
    line: int
    verdict: Verdict
    message: str
    left: str
    right: str
    relation: str = "="
    counterexample: str = ""
    repair: str = ""


@dataclass(frozen=True)
class Finding:
    """A verdict that has not yet been given its place in the text."""

    verdict: Verdict
    message: str = ""
    counterexample: str = ""
    repair: str = ""


def counts(steps: list[Step]) -> dict[str, int]:
    tally = Counter[str](step.verdict for step in steps)
    return {verdict: tally[verdict] for verdict in get_args(Verdict)}
