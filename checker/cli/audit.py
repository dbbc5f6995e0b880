"""`audit`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from checker.cli.common import Json, report, warn


def audit(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help=".md, .ipynb or .tex")],
    declarations: Annotated[
        Path | None, typer.Option(help="What the text leaves unsaid. The default is NAME.audit.")
    ] = None,
    html: Annotated[Path | None, typer.Option(help="Write the text with each step marked.")] = None,
    github: Annotated[
        bool, typer.Option("--github", help="Print annotations for GitHub Actions as well.")
    ] = False,
    every_step: Annotated[
        bool, typer.Option("--all", help="List every step, not only the wrong ones.")
    ] = False,
    seconds: Annotated[int, typer.Option(min=1, help="About how long to give each file.")] = 300,
    json: Json = False,
) -> None:
    """Judge each step of written mathematics."""
    from checker.audit.document import audit_passages
    from checker.audit.files import read
    from checker.reports import audit as reports

    manuscripts = [read(file, declarations) for file in files]
    audits = [(m.passages, audit_passages(m.passages, seconds)) for m in manuscripts]
    steps = [step for _, by_place in audits for found in by_place.values() for step in found]
    warnings = [warning for manuscript in manuscripts for warning in manuscript.warnings]
    for warning in warnings:
        warn(f"Warning: {warning}")
    if html:
        from checker.reports.audit_page import page

        html.write_text(page(", ".join(f.name for f in files), audits, warnings), encoding="utf-8")
    report(json, reports.document(steps, warnings), reports.terminal(steps, every_step))
    if github and not json:
        print(reports.annotations(steps), end="")
        if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
            with Path(summary).open("a", encoding="utf-8") as file:
                file.write(reports.job_summary(steps))
    raise typer.Exit(any(step.verdict == "wrong" for step in steps))
