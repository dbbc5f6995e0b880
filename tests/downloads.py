"""Builds downloads as each LMS names them, and calls the roll without running any notebook."""

import io
import tempfile
import zipfile
from pathlib import Path

from classroom import CAVITY, CONFIG, SUM, WRONG_CAVITY, notebook, write_files

from checker.grading.config.assignment import read_assignment
from checker.grading.config.sheets import Sheets
from checker.grading.intake.roll import call_roll
from checker.grading.intake.submission import open_submission

RIGHT = notebook(CAVITY, SUM)
WRONG = notebook(WRONG_CAVITY, SUM)
NEEDS_HELPER = notebook("from helper import cavity", SUM)
POLICY = "due: 2027-03-09 23:59 Europe/London\nlate: {per_day: 10%, cap: 50%}\n"


def zipped(files):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as packed:
        for name, content in files.items():
            packed.writestr(name, content)
    return archive.getvalue()


def blackboard(username, stamp, files, name="Student A", date="?", title="Homework_3"):
    """One attempt, with its receipt."""
    prefix = f"{title}_{username}_attempt_{stamp}"
    stored = {file: f"{prefix}_{file.replace(' ', '20')}" for file in files}
    listing = "".join(f"\tOriginal filename: {a}\n\tFilename: {b}\n\n" for a, b in stored.items())
    owner = f"{name} ({username})" if name != username else name
    receipt = f"Name: {owner}\nAssignment: {title}\nDate Submitted: {date}\n\nFiles:\n{listing}"
    return {f"{prefix}.txt": receipt} | {stored[file]: files[file] for file in files}


class Called:
    """`tables` holds the text or the bytes of a roster, a gradebook or a times file."""

    def __init__(self, folder, files, config="", *, packed=False, column=None, **tables):
        self.folder = folder = Path(tempfile.mkdtemp(dir=folder))
        write_files(folder, {f"{kind}.csv": content for kind, content in tables.items()})
        write_files(folder, {"grading.yml": f"title: Homework 3\n{CONFIG}{config}"})
        source = folder / ("class.zip" if packed else "class")
        if packed:
            source.write_bytes(files if isinstance(files, bytes) else zipped(files))
        else:
            write_files(source, files)
        self.assignment = read_assignment(folder / "grading.yml")
        sheets = Sheets(**{kind: folder / f"{kind}.csv" for kind in tables}, column=column)
        self.roll = call_roll(source, self.assignment, sheets, [], folder / "spare")
        self.students = {hand_in.student: hand_in for hand_in in self.roll.hand_ins}
        assert len(self.students) == len(self.roll.hand_ins)
        self.notes = " ".join(self.roll.notes)

    def open(self, student):
        spare = Path(tempfile.mkdtemp(dir=self.folder))
        return open_submission(self.students[student], self.roll, self.assignment.part_names, spare)

    def files(self, student):
        return {name: path.read_text() for name, path in self.open(student).files.items()}

    def said(self, student):
        return " ".join(self.students[student].notes)

    @property
    def absent(self):
        return [key for key, hand_in in self.students.items() if not hand_in.paths]

    @property
    def flagged(self):
        return [key for key, hand_in in self.students.items() if hand_in.needs_attention]

    @property
    def shares(self):
        return {key: hand_in.lateness.share for key, hand_in in self.students.items()}
