"""Audits a notebook's Markdown cells. It is advice, and moves no mark."""

import re
from dataclasses import dataclass, field

from checker.audit import Step, audit_markdown
from checker.audit.steps import counts

_SECONDS = 3.0
_MAX_SHOWN = 20
# Text past the seconds is still cut up and its signs listed, in time that grows with its length.
_MAX_CHARACTERS = 200_000
_EMBEDDED_IMAGE = re.compile(r";base64,[\w+/=]+")


@dataclass(frozen=True)
class Advice:
    steps: list[Step] = field(default_factory=list)
    # Why there are no steps, if the text was not audited.
    excuse: str = ""

    @property
    def wrong(self) -> list[Step]:
        return [step for step in self.steps if step.verdict == "wrong"][:_MAX_SHOWN]

    @property
    def summary(self) -> str:
        """Empty if the text makes no claim."""
        holds, wrong, unchecked, _ = counts(self.steps).values()
        if not holds + wrong + unchecked:
            return self.excuse
        return f"Written steps: {holds} hold, {wrong} wrong, {unchecked} could not be checked."


def advise(cells: list[tuple[str, str]]) -> Advice:
    """`cells` are labels and their Markdown."""
    cells = [(label, _EMBEDDED_IMAGE.sub("", text)) for label, text in cells]
    if sum(len(text) for _, text in cells) > _MAX_CHARACTERS:
        return Advice(excuse=f"Text of over {_MAX_CHARACTERS:,} characters is not audited.")
    try:
        return Advice(audit_markdown(cells, _SECONDS))
    except Exception as error:
        # No text may cost a student, or the class, their marks.
        return Advice(excuse=f"The text could not be audited ({type(error).__name__}).")
