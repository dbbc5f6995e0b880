"""A table is read alike however it was saved, or refused with the cause."""

import csv
import io
from datetime import datetime

import openpyxl
import pytest
from downloads import zipped
from hypothesis import given, settings
from hypothesis import strategies as st

from checker.grading.intake import tables
from checker.grading.intake.tables import BadTable, read_table

NAMES = st.sampled_from(["Zoë", "É Ñ", "A, B", 'C "D"', "e;f", "two\nlines", "O’X", "Søren", ""])


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(
    rows=st.lists(st.tuples(st.from_regex("0[0-9]{1,5}", fullmatch=True), NAMES), min_size=1),
    separator=st.sampled_from(",;\t"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    ending=st.sampled_from(["\n", "\r\n"]),
    quoting=st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
    above=st.sampled_from(["", "sep={}\n", "Class list, week 3\n\n", "Name{}Homework 3\n"]),
)
def test_every_way_of_saving_gives_the_same_cells(
    rows, separator, encoding, ending, quoting, above
):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator=ending, quoting=quoting)
    writer.writerows([[" student_ID", "NAME "], ["", ""], *rows, []])
    data = (above.format(separator) + text.getvalue()).encode(encoding)
    table = read_table(data, ["Student ID", "Name"])
    number, name = table.column("student id"), table.column("name")
    assert [(row[number], row[name]) for row in table.rows] == rows
    assert table.saved.text.encode(table.saved.encoding) == data


def test_a_workbook_is_read_as_it_is_shown():
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet()
    for row in (["Title"], [], ["ID", "Time"], [42, datetime(2027, 3, 9, 23, 41)], ["007", 2.5]):
        sheet.append(row)
    sheet["A4"].number_format = "0000"
    book.save(saved := io.BytesIO())
    rows = read_table(saved.getvalue(), ["id"]).rows
    assert [(row.line, *row.cells) for row in rows] == [
        (4, "0042", "2027-03-09 23:41:00"),
        (5, "007", "2.5"),
    ]


@pytest.mark.parametrize(
    ("data", "cells"),
    [
        (b"1, 2\n3, 4", [["1", "2"], ["3", "4"]]),
        (b"Name\nA, B\n", [["A, B"]]),
        (b',Name\r0,="007"\r', [["0", "007"]]),
    ],
)
def test_tables_without_a_header_or_with_one_heading(data, cells):
    assert [row.cells for row in read_table(data, ["name"]).rows] == cells


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "is empty"),
        (b'id,name\n1,"A\n2,B\n', "line 2: a quote is never closed"),
        (b"id,name\n1,A\n2,B, C\n", "line 3: this row has more cells"),
        (b"id,ID\n1,2\n", "line 1: two columns are called 'id'"),
        (b"\xd0\xcf\x11\xe0", "an old or password-protected Excel file"),
        (b"\x00\x01\x02\x81", "not text"),
        (zipped({"a": "b"}), "not a workbook"),
        (b"id\n" + b"1\n" * 101, "more than 100 rows"),
    ],
)
def test_what_cannot_be_read_is_refused_with_the_cause(monkeypatch, data, words):
    monkeypatch.setattr(tables, "MAX_ROWS", 100)
    with pytest.raises(BadTable, match=words):
        read_table(data, ["id", "name"]).column("id")
