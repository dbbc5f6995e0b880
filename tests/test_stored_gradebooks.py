"""A gradebook of each format still opens whole. The files in stored/ are never rewritten."""

import sqlite3
from contextlib import closing
from pathlib import Path

from checker.grading.book.gradebook import FORMAT, open_gradebook
from checker.reports.files import refresh_reports

STORED = Path(__file__).with_name("stored")


def test_there_is_one_of_todays_format():
    assert (STORED / f"gradebook-{FORMAT}.sql").is_file()


def test_format_1(tmp_path):
    with closing(sqlite3.connect(tmp_path / "gradebook.sqlite")) as database:
        database.executescript((STORED / "gradebook-1.sql").read_text(encoding="utf-8"))
    with open_gradebook(tmp_path) as book:
        right, late, absent = book.results().students
        assert book.attachment(right.student, "proof") == ("answers.txt", b"By parts.")
        assert "def cavity" in book.sources(right.student)[0].code[0].source
        refresh_reports(book, tmp_path)
    assert (right.total, late.total, absent.handed_in) == (8.5, 1.8, False)
    assert right.marks[1].manual.comment == "Nearly."
    assert len(right.advice.wrong) == 1
    assert any(mark.verdict.pictures for mark in late.marks)
    assert '"Student, B",12,S,1.8' in (tmp_path / "upload/export-filled.csv").read_text()
