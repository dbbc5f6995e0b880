"""Judges each step of written mathematics. Importing this module imports nothing heavy."""

import re
from collections.abc import Sequence

from checker.audit.steps import Step

__all__ = ["Step", "audit_markdown"]

_OPENS_A_FORMULA = re.compile(r"\$|\\[\[(]|\\begin")


def audit_markdown(cells: Sequence[tuple[str, str]], seconds: float) -> list[Step]:
    """The steps of (label, Markdown) pairs, read as one text.

    `seconds` becomes a fixed amount of work, after which steps are `unchecked`. No file is read,
    and no state is shared between calls.
    """
    if not any(_OPENS_A_FORMULA.search(text) for _, text in cells):
        return []
    from checker.audit.document import audit_passages
    from checker.audit.passages import of_markdown

    passages = [passage for label, text in cells for passage in of_markdown(label, text)]
    return [step for steps in audit_passages(passages, seconds).values() for step in steps]
