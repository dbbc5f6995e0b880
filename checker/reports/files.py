"""Writes `grades.csv`, `results.json`, the feedback pages, and what goes back to the LMS."""

import csv
import hashlib
import io
import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

import msgspec
from filelock import FileLock

from checker.grading.book.gradebook import Gradebook
from checker.grading.book.results import ClassResults
from checker.grading.fingerprints import of_engine
from checker.reports import documents
from checker.reports.escaping import as_json, for_spreadsheet
from checker.reports.leaderboard import leaderboard_files
from checker.reports.numbers import points
from checker.reports.pages import render
from checker.reports.saving import write_whole
from checker.reports.uploads import write_uploads

_MAX_NAME = 50
_RESERVED_ON_WINDOWS = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)
# A page begins with this and a hash of what it shows, so that an unchanged one is not made again.
_STAMP = b"<!-- checker "


@dataclass(frozen=True)
class Written:
    """`document` is what `results.json` holds. `notes` are about this writing alone."""

    document: documents.Document
    uploads: list[Path]
    leaderboards: list[Path]
    notes: list[str]


def refresh_reports(book: Gradebook, out: Path) -> Written:
    """From the gradebook as it is when its turn comes, since `grade` and `review` may both call."""
    with FileLock(out / ".reports.lock"):
        return _write_reports(book.results(), out)


def _write_reports(results: ClassResults, out: Path) -> Written:
    pages = _write_pages(results, out / "feedback")
    uploads = write_uploads(results, out, pages)
    boards = {out / name: text for name, text in leaderboard_files(results).items()}
    for path, text in boards.items():
        write_whole(path, text.encode())
    document = documents.of_class(replace(results, notes=results.notes + uploads.notes))
    for entry in document["students"]:
        entry["feedback"] = f"feedback/{pages[entry['student']].name}"
    write_whole(out / "results.json", f"{as_json(document)}\n".encode())
    notes = _write_sheet(_grades(results).encode(), out)
    return Written(document, uploads.files, list(boards), uploads.notes + notes)


def _write_pages(results: ClassResults, folder: Path) -> dict[str, Path]:
    folder.mkdir(exist_ok=True)
    names = _page_names([result.student for result in results.students])
    stamps = {path.name: _first_line(path) for path in folder.glob("*.html")}
    pages = {}
    for result, name in zip(results.students, names, strict=True):
        pages[result.student] = page = folder / f"{name}.html"
        shown = msgspec.json.encode([of_engine(), results.scheme.title, result])
        stamp = _STAMP + hashlib.sha256(shown).hexdigest().encode() + b" -->\n"
        if stamps.pop(page.name, None) != stamp:
            html = render("feedback.html", assignment=results.scheme, result=result)
            write_whole(page, stamp + html.encode())
    in_use = {page.name.casefold() for page in pages.values()}
    for name, stamp in stamps.items():
        if stamp.startswith(_STAMP) and name.casefold() not in in_use:
            (folder / name).unlink()
    return pages


def _first_line(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.readline(100)


def _write_sheet(grades: bytes, out: Path) -> list[str]:
    """A `grades.csv` that is not as we wrote it holds someone's work, and is kept."""
    sheet, log = out / "grades.csv", out / ".grades.sha256"
    ours = log.read_text().split() if log.exists() else []
    old = hashlib.sha256(sheet.read_bytes()).hexdigest() if sheet.is_file() else ""
    new, notes = hashlib.sha256(grades).hexdigest(), []
    if old and old not in (*ours, new):
        copy = next(f for n in count(1) if not (f := out / f"grades-edited-{n}.csv").exists())
        sheet.rename(copy)
        notes.append(f"grades.csv had been edited, and is now {copy}. Its edits do not count.")
    write_whole(log, "\n".join([new, *[old] * (old in ours)]).encode())
    write_whole(sheet, grades)
    return notes


def _grades(results: ClassResults) -> str:
    text = io.StringIO()
    table = csv.writer(text)
    items = [for_spreadsheet(f"{i.exercise} {i.name}".strip()) for i in results.scheme.items]
    has_late = any(result.lateness.share for result in results.students)
    has_names = any(result.identity.name for result in results.students)
    last = [*["late penalty"] * has_late, "attention", *["name"] * has_names]
    table.writerow(["student", "total", *items, *last])
    for result in results.students:
        marks = ["" if mark.awaits_marking else points(mark.points, 4) for mark in result.marks]
        marks += [points(result.total - result.earned, 4)] * has_late
        texts = [" ".join(result.notes) if result.needs_attention else ""]
        texts += [result.identity.name] * has_names
        student, total = for_spreadsheet(result.student), points(result.total, 4)
        table.writerow([student, total, *marks, *map(for_spreadsheet, texts)])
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
