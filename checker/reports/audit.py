"""An audit as terminal text, JSON and GitHub annotations."""

from dataclasses import asdict
from textwrap import indent
from typing import Any

from checker.audit.steps import Step, counts
from checker.reports.escaping import on_one_line, visible

_WIDEST_SIDE = 400


def summary(steps: list[Step]) -> str:
    holds, wrong, unchecked, definitions = counts(steps).values()
    return (
        f"Steps: {len(steps)}. Hold: {holds}. Wrong: {wrong}. "
        f"Could not be checked: {unchecked}. Definitions: {definitions}."
    )


def document(steps: list[Step], warnings: list[str]) -> dict[str, Any]:
    return {"steps": [*map(asdict, steps)], "counts": counts(steps), "warnings": warnings}


def terminal(steps: list[Step], every_step: bool) -> str:
    shown = [step for step in steps if every_step or step.verdict == "wrong"]
    entries = [f"{on_one_line(s.file)}:{s.line}: {s.verdict}: {details(s)}" for s in shown]
    has_more = not every_step and counts(steps)["unchecked"]
    hint = "\nAdd --all to see why a step was not checked." if has_more else ""
    return "\n\n".join([*entries, summary(steps) + hint])


def annotations(steps: list[Step]) -> str:
    lines = [
        f"::error file={_property(s.file)},line={s.line},title=Wrong step::{_data(details(s))}\n"
        for s in steps
        if s.verdict == "wrong"
    ]
    return "".join(lines) + f"::notice title=checker audit::{summary(steps)}\n"


def job_summary(steps: list[Step]) -> str:
    """GitHub shows only ten annotations of a level, so the whole report goes here too."""
    return f"### checker audit\n\n{indent(visible(terminal(steps, False)), '    ')}\n"


def details(step: Step) -> str:
    left, right = (
        s[:_WIDEST_SIDE] + "…" * (len(s) > _WIDEST_SIDE) for s in (step.left, step.right)
    )
    lines = [step.message, f"  {left}", f"{step.relation} {right}", step.counterexample]
    lines.append(step.repair and f"One edit makes it true. {step.repair}")
    return "\n    ".join(filter(None, lines))


def _data(text: str) -> str:
    escaped = visible(text).replace("%", "%25").replace("\n", "%0A")
    return escaped.replace("##[", "#\\#[").replace("##vso[", "#\\#vso[")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
