"""Results as terminal text."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from rich.cells import cell_len

from checker.reports.audit import details
from checker.reports.escaping import on_one_line
from checker.reports.numbers import points

if TYPE_CHECKING:
    from checker.grading.book.results import ClassResults, StudentResult
    from checker.running.advice import Advice
    from checker.verifying.verify import Findings

EVIDENCE = {"PROVED": "proved", "PROVED_FIXED": "proved at fixed sizes", "CHECKED": "checked"}
_MAX_COLUMN = 40


def table(rows: Sequence[Sequence[str]]) -> str:
    cells = [[on_one_line(cell) for cell in row] for row in rows]
    widths = [min(max(map(cell_len, column)), _MAX_COLUMN) for column in zip(*cells, strict=True)]
    lines = (
        "  ".join(
            cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)
        )
        for row in cells
    )
    return "\n".join(line.rstrip() for line in lines)


def of_advice(advice: "Advice") -> str:
    wrong = [f"✗ {step.file}, line {step.line}: {details(step)}" for step in advice.wrong]
    return "\n".join([*wrong, advice.summary])


def of_class(results: "ClassResults") -> str:
    rows = [["Student", f"Total (of {points(results.scheme.points)})", "Parts"]]
    for result in results.students:
        statuses = Counter(mark.status for mark in result.marks)
        kinds = type(result.marks[0].status)
        counts = ", ".join(f"{statuses[kind]} {kind}" for kind in kinds if statuses[kind])
        late = f"; {result.lateness.share:.0%} off for lateness" if result.lateness.share else ""
        told = counts + late if result.handed_in else "handed in nothing"
        rows.append([_named(result), points(result.total), told])
    flagged = [
        f"{result.student}: {' '.join(result.notes[:3])}"
        for result in results.students
        if result.needs_attention
    ]
    moved = [
        f"{move.student}: {_total(move.before)} → {_total(move.after)} ({'; '.join(move.reasons)})"
        for move in results.moves
    ]
    sections = [on_one_line(results.scheme.title), table(rows)]
    for head, lines in (("Moved since the last run:", moved), ("Needs your attention:", flagged)):
        sections += ["\n  ".join([head, *map(on_one_line, lines)])] * bool(lines)
    if results.notes:
        sections.append("\n".join(map(on_one_line, results.notes)))
    return "\n\n".join(sections)


def _named(result: "StudentResult") -> str:
    name = result.identity.name
    return result.student if name in result.student else f"{result.student} ({name})"


def _total(value: float | None) -> str:
    return "none" if value is None else points(value)


def of_verification(everything: Sequence["Findings"], seed: int) -> str:
    rows = [["Exercise", "Result", "Evidence", "Cases verified", "Slips", "CPU"]]
    for found in everything:
        evidence = EVIDENCE[found.evidence.name] if found.ok else ""
        covered = f"{found.verified_cases} of {found.cases}"
        result = "ok" if found.ok else "FAILED"
        rows.append(
            [found.id, result, evidence, covered, str(found.slips), f"{found.cpu_seconds:.1f} s"]
        )
    problems = [f"{found.id}, {problem}" for found in everything for problem in found.problems]
    levels = Counter(found.evidence.name for found in everything if found.ok)
    counts = ", ".join(f"{levels[name]} {words}" for name, words in EVIDENCE.items())
    summary = [f"{levels.total()} of {len(everything)} exercises hold: {counts}. Seed {seed}."]
    cited = sorted({theorem for found in everything for theorem in found.cited})
    summary += [f"Cited without proof: {'; '.join(cited)}."] * bool(cited)
    return "\n\n".join([table(rows), *problems, *_of_mutants(everything), "\n".join(summary)])


def _of_mutants(everything: Sequence["Findings"]) -> list[str]:
    if not (tried := {found.id: found.mutants for found in everything if found.mutants}):
        return []
    harmless = [f"  {name} {text}" for name, found in tried.items() for text in found.harmless]
    missed = [f"  {name} {text}" for name, found in tried.items() for text in found.missed]
    rejected = sum(found.rejected for found in tried.values())
    groups = {
        "These mutants always passed. They change nothing, or no input shows it:": harmless,
        "These mutants are wrong, but passed. Mend the inputs:": missed,
    }
    wrong = rejected + len(missed)
    count = f"{rejected} of the {wrong} mutants that change behaviour were rejected"
    count += f" ({rejected / max(wrong, 1):.1%})."
    return [*("\n".join([head, *lines]) for head, lines in groups.items() if lines), count]
