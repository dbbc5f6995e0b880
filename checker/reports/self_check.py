"""A student's own check as text. A part that only grading can judge neither passes nor fails."""

from collections.abc import Sequence
from textwrap import indent
from typing import TYPE_CHECKING, Any

from checker.reports import documents, terminal

if TYPE_CHECKING:
    from checker.judging.verdict import Verdict
    from checker.running.marking import Marked

_SIGNS = {"pass": "✓", "follow_through": "↪", "manual": "–"}


def heading(verdict: "Verdict") -> str:
    words = "not checked here" if verdict.status == "manual" else verdict.status
    name = f"{verdict.exercise} {verdict.part}".strip()
    return f"{_SIGNS.get(verdict.status, '✗')} {name}: {words}"


def of_verdict(verdict: "Verdict") -> str:
    details = "" if verdict.passed else f"\n{indent(verdict.message, '    ')}\n"
    return heading(verdict) + details


def is_all_well(verdicts: Sequence["Verdict"]) -> bool:
    return all(verdict.status in ("pass", "manual") for verdict in verdicts)


def tally(verdicts: Sequence["Verdict"]) -> str:
    unchecked = sum(verdict.status == "manual" for verdict in verdicts)
    passed = sum(verdict.passed for verdict in verdicts)
    more = f" {unchecked} more cannot be checked here." if unchecked else ""
    return f"{passed} of {len(verdicts) - unchecked} parts pass.{more}"


def text_of(marked: "Marked") -> str:
    lines = [*map(of_verdict, marked.verdicts), *(f"Note: {note}" for note in marked.notes)]
    if marked.advice.summary:
        lines.append(f"{terminal.of_advice(marked.advice)} This is advice, and moves no marks.")
    return "\n".join([*lines, tally(marked.verdicts)])


def document_of(marked: "Marked") -> dict[str, Any]:
    return {
        "parts": [*map(documents.of_verdict, marked.verdicts)],
        "notes": marked.notes,
        "steps": documents.of_advice(marked.advice),
    }
