"""Audits a notebook's Markdown cells. It is advice, and moves no mark."""

from collections import Counter
from dataclasses import dataclass, field

from checker.audit import Step, audit_markdown

_SECONDS = 3.0
_MAX_SHOWN = 20


@dataclass(frozen=True)
class Advice:
    steps: list[Step] = field(default_factory=list)

    @property
    def wrong(self) -> list[Step]:
        return [step for step in self.steps if step.verdict == "wrong"][:_MAX_SHOWN]

    @property
    def summary(self) -> str:
        """Empty if the text makes no claim."""
        counts = Counter(step.verdict for step in self.steps)
        if counts.total() == counts["definition"]:
            return ""
        return (
            f"Written steps: {counts['holds']} hold, {counts['wrong']} wrong, "
            f"{counts['unchecked']} could not be checked."
        )


def advise(cells: list[tuple[str, str]]) -> Advice:
    """`cells` are labels and their Markdown."""
    return Advice(audit_markdown(cells, _SECONDS))
