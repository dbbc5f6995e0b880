"""The solution manual, as a static site that needs no network and no script."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from latex2mathml.converter import convert
from markupsafe import Markup

from checker.model.course import Exercise
from checker.model.stubs import stub_source
from checker.proof.typesetting import latex
from checker.reports.pages import render
from checker.reports.solutions import solution_source
from checker.reports.terminal import EVIDENCE
from checker.verifying.contests import VerifiedContest
from checker.verifying.verify import Findings, VerifiedPart, verify

_SIGNS = {"": "", ">": r"\gt 0", ">=": r"\geq 0", "<": r"\lt 0", "<=": r"\leq 0"}


@dataclass(frozen=True)
class Entry:
    """One exercise's page, and what the index and the errata say of it."""

    findings: Findings
    title: str
    errata: list[str]
    misprints: list[str]
    html: str


def entry_for(exercise: Exercise, seed: int) -> Entry:
    """An exercise that fails to verify gets a page that says so, and no solution."""
    verified: list[VerifiedPart] = []
    contests: list[VerifiedContest] = []
    findings = verify(exercise, seed, on_part=verified.append, on_contest=contests.append)
    parts = verified if findings.ok else []
    html = render(
        "manual/exercise.html",
        exercise=exercise,
        findings=findings,
        parts=parts,
        contests=contests if findings.ok else [],
        evidence=EVIDENCE,
        math=_mathml,
        signs=_SIGNS,
        kind=lambda line: type(line).__name__,
        stub=stub_source,
        solution=solution_source,
    )
    slips = (slip for each in parts for slip in each.part.slips)
    misprints = list(dict.fromkeys(slip.sentence for slip in slips if slip.is_misprint))
    errata = exercise.errata if findings.ok else []
    return Entry(findings, exercise.title, errata, misprints, html)


def write_manual(entries: Iterable[Entry], out: Path) -> None:
    values: dict[str, Any] = {"entries": list(entries), "evidence": EVIDENCE}
    pages = {f"{entry.findings.id}.html": entry.html for entry in values["entries"]}
    pages |= {name: render(f"manual/{name}", **values) for name in ("index.html", "errata.html")}
    out.mkdir(parents=True, exist_ok=True)
    for name, html in pages.items():
        (out / name).write_text(html, encoding="utf-8")


def _mathml(*pieces: Any) -> Markup:
    """Text is LaTeX of our own; anything else is an expression."""
    source = " ".join(piece if isinstance(piece, str) else latex(piece) for piece in pieces)
    return Markup(convert(rf"\displaystyle {source}"))
