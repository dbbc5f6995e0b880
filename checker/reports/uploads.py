"""Writes what goes back to the LMS: the marks, and the feedback pages packed."""

import io
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from checker.grading.book.results import ClassResults, StudentResult
from checker.grading.intake.identity import BLACKBOARD, LMS_ID
from checker.reports.saving import write_whole
from checker.reports.uploads_marks import filled_export, is_final, listed, minimal_import

FOLDER = "upload"
_PAGES = "feedback.zip"
# The names of the files that the last run wrote. Whatever else lies there is the instructor's.
_WRITTEN = ".written"


@dataclass
class Uploads:
    files: list[Path] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def write_uploads(results: ClassResults, out: Path, pages: Mapping[str, Path]) -> Uploads:
    """`pages` gives each student's feedback page."""
    uploads, origin = Uploads(), results.origin
    if origin.export:
        files = filled_export(results, origin.export, uploads.notes)
    else:
        files = minimal_import(results, uploads.notes)
    if any(result.identity.return_as for result in results.students):
        files |= _packed_pages(results.students, pages, uploads.notes)
    elif origin.lms == BLACKBOARD:
        uploads.notes.append("Blackboard has no bulk upload of files, so no pages were packed.")
    waiting = [s.student for s in results.students if s.handed_in and not is_final(s)]
    if waiting and (origin.lms or origin.export):
        uploads.notes.append(
            f"Not in the upload until `checker review` has all their marks: {listed(waiting)}."
        )
    _replace_files(out / FOLDER, files)
    uploads.files = [out / FOLDER / name for name in files]
    return uploads


def _packed_pages(
    students: list[StudentResult], pages: Mapping[str, Path], notes: list[str]
) -> dict[str, bytes]:
    owners: dict[str, list[str]] = {}
    for result in students:
        if result.handed_in and is_final(result) and result.student in pages:
            owners.setdefault(result.identity.return_as, []).append(result.student)
    if unaddressed := owners.pop("", None):
        notes.append(f"The LMS has no name for the feedback of {listed(unaddressed)}.")
    by_key = {result.student: result for result in students}
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as packed:
        for name, members in sorted(owners.items()):
            # A group has one name, and a page shows its student's extension and comments.
            if len({_personal(by_key[member]) for member in members}) > 1:
                notes.append(f"Not packed, since they differ within a group: {listed(members)}.")
                continue
            entry = zipfile.ZipInfo(name)  # Its date is fixed, so the bytes repeat.
            entry.external_attr = 0o644 << 16
            # Canvas names a group's work after one member, who should find their own name on it.
            named = (m for m in members if f"_{by_key[m].identity.ids.get(LMS_ID)}_" in name)
            packed.writestr(
                entry, pages[next(named, members[0])].read_bytes(), zipfile.ZIP_DEFLATED, 1
            )
        is_empty = not packed.namelist()
    return {} if is_empty else {_PAGES: archive.getvalue()}


def _personal(result: StudentResult) -> tuple[object, ...]:
    return (result.lateness, result.total, *(mark.manual for mark in result.marks))


def _replace_files(folder: Path, files: dict[str, bytes]) -> None:
    """Files of an earlier run go, so that nobody uploads old marks."""
    record = folder / _WRITTEN
    if not files and not record.exists():
        return
    folder.mkdir(parents=True, exist_ok=True)
    earlier = record.read_text(encoding="utf-8").splitlines() if record.exists() else []
    for name in {*earlier} - {*files}:
        (folder / Path(name).name).unlink(missing_ok=True)
    for name, content in {_WRITTEN: "\n".join(files).encode(), **files}.items():
        write_whole(folder / name, content)
