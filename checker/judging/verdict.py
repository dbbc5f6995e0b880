"""What the judge says about one part."""

from dataclasses import dataclass, field
from enum import StrEnum
from textwrap import indent


class Status(StrEnum):
    PASS = "pass"
    WRONG = "wrong"
    ERROR = "error"
    TIMEOUT = "timeout"
    MISSING = "missing"
    UNREADABLE = "unreadable"


@dataclass(frozen=True)
class Difference:
    """One thing that is wrong on the failing case, as text."""

    problem: str
    got: str = ""
    expected: str = ""


@dataclass(frozen=True)
class Verdict:
    exercise: str
    part: str
    status: Status
    summary: str = ""
    inputs: dict[str, str] = field(default_factory=dict)
    differences: tuple[Difference, ...] = ()
    slip: str = ""
    hint: str = ""

    @property
    def passed(self) -> bool:
        return self.status is Status.PASS

    @property
    def input_lines(self) -> list[str]:
        """The failing input as assignments that can be pasted into a cell."""
        return [_labelled(f"{name} = ", text) for name, text in self.inputs.items()]

    @property
    def message(self) -> str:
        """All of the feedback, as plain text."""
        lines = [self.summary]
        if self.hint:
            lines.append(f"Hint: {self.hint}")
        if self.inputs:
            lines += ["Input:", *(indent(line, "  ") for line in self.input_lines)]
        for difference in self.differences:
            lines.append(f"{difference.problem}.")
            if difference.got:
                lines.append(_labelled("  returned: ", difference.got))
            if difference.expected:
                lines.append(_labelled("  expected: ", difference.expected))
        return "\n".join(lines)


def _labelled(label: str, text: str) -> str:
    return label + indent(text, " " * len(label)).lstrip()
