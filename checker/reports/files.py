"""Writes `grades.csv`, `results.json` and the feedback pages."""

import csv
import hashlib
import io
import re
from collections import Counter
from itertools import count
from pathlib import Path

from checker.grading.results import EARLIER, REPORTS, ClassResults
from checker.reports import documents
from checker.reports.escaping import as_json, for_spreadsheet
from checker.reports.numbers import points
from checker.reports.pages import render

_MAX_NAME = 50
_RESERVED_ON_WINDOWS = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


def write_reports(results: ClassResults, out: Path) -> documents.Document:
    """Returns what `results.json` holds."""
    grades = _grades(results)
    if moved_to := _set_aside_other_marks(out, grades):
        results.notes.append(f"The marks that were here differ, and are now in {moved_to}.")
    (out / "feedback").mkdir(exist_ok=True)
    document = documents.of_class(results)
    pages = _page_names([result.student for result in results.students])
    for result, entry, page in zip(results.students, document["students"], pages, strict=True):
        entry["feedback"] = f"feedback/{page}.html"
        html = render("feedback.html", assignment=results.scheme, result=result)
        _write(out / entry["feedback"], html)
    _write(out / "results.json", as_json(document) + "\n")
    _write(out / "grades.csv", grades)
    return document


def _set_aside_other_marks(out: Path, grades: str) -> Path | None:
    """They may be of other students or another assignment, or have been edited by hand."""
    sheet = out / "grades.csv"
    if not sheet.is_file() or sheet.read_bytes() == grades.encode():
        return None
    folder = next(f for n in count(1) if not (f := out / EARLIER / str(n)).exists())
    folder.mkdir(parents=True)
    for name in REPORTS:
        if (out / name).exists():
            (out / name).rename(folder / name)
    return folder


def _grades(results: ClassResults) -> str:
    text = io.StringIO()
    table = csv.writer(text)
    parts = [f"{item.exercise} {item.name}" for item in results.scheme.items]
    table.writerow(["student", "total", *parts, "attention"])
    for result in results.students:
        marks = [points(value, 4) for value in (result.total, *(m.points for m in result.marks))]
        attention = " ".join(result.notes) if result.needs_attention else ""
        table.writerow([for_spreadsheet(result.student), *marks, for_spreadsheet(attention)])
    return text.getvalue()


def _page_names(students: list[str]) -> list[str]:
    """The student's own name where every file system takes it, and no two alike."""
    uses = Counter(student.casefold() for student in students)

    def name_of(student: str) -> str:
        name = re.sub(r"[^\w .,()@+'-]", "_", student)[:_MAX_NAME]
        if (
            name == student
            and uses[name.casefold()] == 1
            and not _RESERVED_ON_WINDOWS.fullmatch(name)
        ):
            return name
        return f"{name.replace('.', '_')}-{hashlib.sha256(student.encode()).hexdigest()[:8]}"

    return [*map(name_of, students)]


def _write(path: Path, text: str) -> None:
    """An interrupted run leaves the old file or the new one, never half of either."""
    draft = path.with_name(f".{path.name}.draft")
    draft.write_text(text, encoding="utf-8", newline="")
    draft.replace(path)
