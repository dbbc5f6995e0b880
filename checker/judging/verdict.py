"""What the judge says about one part."""

from dataclasses import dataclass, field
from enum import StrEnum
from textwrap import indent

from checker.numeric.pictures import Picture


class Status(StrEnum):
    PASS = "pass"
    PARTIAL = "partial"
    FOLLOW_THROUGH = "follow_through"
    WRONG = "wrong"
    ERROR = "error"
    TIMEOUT = "timeout"
    MISSING = "missing"
    UNREADABLE = "unreadable"
    MANUAL = "manual"


@dataclass(frozen=True)
class Difference:
    """One thing that is wrong on the failing case, as text."""

    problem: str
    got: str = ""
    expected: str = ""


@dataclass(frozen=True)
class Verdict:
    """Plain data throughout, since the gradebook stores it as JSON."""

    exercise: str
    part: str
    status: Status
    summary: str = ""
    inputs: dict[str, str] = field(default_factory=dict)
    differences: tuple[Difference, ...] = ()
    slip: str = ""
    hint: str = ""
    # The stable code of what the values alone show, and its sentence.
    diagnosis: str = ""
    finding: str = ""
    # Where the shown case stands among the judge's cases.
    case: int | None = None
    # Of several outputs, those that are right on every case.
    right_outputs: tuple[str, ...] = ()
    pictures: tuple[Picture, ...] = ()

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
        if self.finding:
            lines.append(self.finding)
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
