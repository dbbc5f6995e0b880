"""What goes back to the LMS."""

import csv
import io
import zipfile

import msgspec
import openpyxl
import pytest
from classroom import CAVITY, CONFIG, Graded, needs_linux, write_files
from downloads import NEEDS_HELPER, POLICY, RIGHT, WRONG, Called, blackboard
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from checker.errors import UsageError
from checker.grading.book.results import ClassResults, ManualMark, Mark, StudentResult
from checker.grading.intake.identity import Origin
from checker.judging.verdict import Status, Verdict
from checker.reports.uploads import write_uploads
from checker.running.advice import Advice

# In each, {} is the cell of the one student who handed in.
CLASSES = {
    "Canvas": (
        {"éxamplealpha_LATE_11_91_hw.ipynb": RIGHT},
        "\ufeffStudent,ID,SIS User ID,SIS Login ID,Section,"
        "Homework 2 (55),Homework 3 (56),Final Score\n"
        ",,,,,,Manual Posting,\n    Points Possible,,,,,9.00,5.00,(read only)\n"
        '"Éxample, Alpha",11,0042,aex,A,7.50,{},80\n"Sample, Beta",12,0043,bs,A,EX,,70\n',
        "éxamplealpha_LATE_11_91_feedback.html",
    ),
    "Moodle": (
        {"Alpha Éxample_71_assignsubmission_file/hw.ipynb": RIGHT},
        '\ufeffIdentifier,"Full name",Status,Grade,"Maximum Grade","Last modified (grade)"\n'
        '"Participant 71","Alpha Éxample","Submitted\nfor grading",{},5.00,-\n'
        '"Participant 72","Beta Sample","No submission",,5.00,-\n',
        "Alpha Éxample_71_assignsubmission_file_/feedback.html",
    ),
    "Blackboard": (
        blackboard("aex", "2027-03-09-10-00-00", {"hw.ipynb": RIGHT}, "Alpha Éxample"),
        '"Last Name","First Name","Username","Total [Total Pts: up to 5 Score] |1",'
        '"Homework 3 [Total Pts: 5 Score] |409"\r\n'
        '"Éxample","Alpha","aex","","{}"\r\n"Sample","Beta","bs","",""\r\n',
        None,
    ),
    "Brightspace": (
        {"501-9 - Alpha Éxample - Mar 9, 2027 941 AM/hw.ipynb": RIGHT},
        "OrgDefinedId,Username,Last Name,First Name,"
        "Homework 3 Points Grade <Numeric MaxPoints:5 Weight:10>,End-of-Line Indicator\r\n"
        "#0042,#aex,Éxample,Alpha,{},#\r\n#0043,#bs,Sample,Beta,,#",
        "501-9 - Alpha Éxample - Mar 9, 2027 941 AM/feedback.html",
    ),
}
FILES, EXPORT, _ = CLASSES["Canvas"]


class Uploaded:
    """Whoever handed in has that total. With None, it awaits a manual mark."""

    def __init__(self, called, total=4.5):
        scheme, self.out = called.assignment.scheme, called.folder / "out"
        item, students = scheme.items[0], []
        for key, h in called.students.items():
            verdict = Verdict("", item.name, Status.MANUAL if h.paths else Status.MISSING, "")
            marks = [Mark(item, verdict, ManualMark(total) if h.paths else None)]
            students.append(
                StudentResult(
                    key, "", marks, [], False, Advice(), h.identity, h.lateness, bool(h.paths)
                )
            )
        write_files(self.out, {f"{key}.html": f"page of {key}" for key in called.students})
        pages = {key: self.out / f"{key}.html" for key in called.students}
        stored = msgspec.json.decode(msgspec.json.encode(called.roll.origin), type=Origin)
        uploads = write_uploads(ClassResults(scheme, "", students, [], stored), self.out, pages)
        self.files = {path.name: path.read_bytes() for path in uploads.files}
        self.notes = " ".join(uploads.notes)
        self.filled = self.files.get("gradebook-filled.csv")

    @property
    def pages(self):
        if "feedback.zip" not in self.files:
            return {}
        with zipfile.ZipFile(io.BytesIO(self.files["feedback.zip"])) as packed:
            return {name: packed.read(name).decode() for name in packed.namelist()}


@pytest.mark.parametrize("lms", CLASSES)
def test_one_cell_changes_and_the_page_is_named_as_the_lms_takes_it(tmp_path, lms):
    files, export, page = CLASSES[lms]
    called = Called(tmp_path, files, gradebook=export.format(""))
    uploaded = Uploaded(called)
    assert uploaded.filled == export.format("4.5").encode()
    [student] = set(called.students) - set(called.absent)
    assert uploaded.pages == ({page: f"page of {student}"} if page else {})
    assert "Left as they were, with no work to mark: " in uploaded.notes
    assert Uploaded(called).files == uploaded.files


@settings(
    max_examples=40,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(
    others=st.lists(st.text('é,;" \n=x', max_size=5), min_size=4, max_size=4),
    separator=st.sampled_from(",;\t"),
    encoding=st.sampled_from(["utf-8-sig", "utf-16", "cp1252"]),
    quoting=st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
)
def test_whatever_else_the_export_holds_is_untouched(
    tmp_path, others, separator, encoding, quoting
):
    def saved(mark):
        rows = [["Term 1"], ["Username", "Memo", "Homework 3", "More"], []]
        rows += [["b", others[0], "1", others[1]], ["a", others[2], mark, others[3]]]
        csv.writer(text := io.StringIO(), delimiter=separator, quoting=quoting).writerows(rows)
        return text.getvalue().encode(encoding)

    assert Uploaded(Called(tmp_path, {"a.ipynb": RIGHT}, gradebook=saved(""))).filled == saved(
        "4.5"
    )


def test_a_short_row_and_a_workbook_are_filled_too(tmp_path):
    called = Called(tmp_path, {"007.ipynb": RIGHT}, gradebook="ID,Memo,Homework 3\n007\n")
    assert Uploaded(called).filled == b"ID,Memo,Homework 3\n007,,4.5\n"
    book = openpyxl.Workbook()
    for row in (["Title"], ["ID", "Homework 3"], [], ["008", 1], ["007"]):
        book.active.append(row)
    book.save(saved := io.BytesIO())
    called = Called(tmp_path, {"007.ipynb": RIGHT}, gradebook=saved.getvalue())
    assert Uploaded(called).filled == b"ID,Homework 3\r\n008,1\r\n007,4.5\r\n"


def test_the_decimal_mark_is_the_one_that_the_lms_reads(tmp_path):
    files = {"Teilnehmer in_71_assignsubmission_file/hw.ipynb": RIGHT}
    german = 'ID,Bewertung,Bestwertung,Zuletzt geändert (Bewertung)\nTeilnehmer/in71,{},"5,00",-\n'
    english = "Identifier;Grade;Maximum Grade;Last modified (grade)\nParticipant 71;{};5,00;-\n"
    for export, mark in ((german, '"4,5"'), (english, "4.5")):
        called = Called(tmp_path, files, gradebook=export.format(""))
        assert Uploaded(called).filled == export.format(mark).encode()


@pytest.mark.parametrize(
    ("lms", "before", "total", "after", "words"),
    [
        ("Canvas", "EX", 4.5, "EX", "Excused"),
        ("Canvas", "2.00", 4.5, "4.5", "Marks replaced: Éxample, Alpha (11) from 2.00 to 4.5"),
        ("Canvas", "4.50", 4.5, "4.50", "(56)': 0"),
        ("Canvas", "", 0, "0", "(56)': 1"),
        ("Canvas", "", 7, "7", "(56)': 1"),
        ("Canvas", "1", None, "1", "until `checker review` has all their marks"),
        ("Moodle", "", 7, "5", "Cut to the maximum"),
        ("Brightspace", "", 7, "7", "Brightspace caps these"),
        ("Blackboard", "Needs Marking", 10 / 3, "3.33", "|409': 1"),
    ],
)
def test_what_becomes_of_a_cell(tmp_path, lms, before, total, after, words):
    files, export, page = CLASSES[lms]
    uploaded = Uploaded(Called(tmp_path, files, gradebook=export.format(before)), total)
    assert uploaded.filled == export.format(after).encode()
    assert words in uploaded.notes
    assert bool(uploaded.pages) == bool(page and total is not None)


def test_absent_students_get_zero_only_when_asked_and_surely_absent(tmp_path):
    def last_row(files):
        called = Called(tmp_path, files, "absent: zero", gradebook=EXPORT.format(""))
        return Uploaded(called).filled.splitlines()[-1]

    assert last_row(FILES).endswith(b"EX,0,70")
    assert last_row(FILES | {"stray.ipynb": RIGHT}).endswith(b"EX,,70")


def test_another_maximum_needs_a_decision(tmp_path):
    export = EXPORT.replace("5.00", "100")
    with pytest.raises(UsageError, match="is out of 100, but the assignment is out of 5"):
        Called(tmp_path, FILES, gradebook=export.format(""))
    for choice, mark in (("yes", "90"), ("no", "4.5")):
        called = Called(tmp_path, FILES, f"scale: {choice}", gradebook=export.format(""))
        assert Uploaded(called).filled == export.format(mark).encode()


@pytest.mark.parametrize(
    ("headings", "column", "found"),
    [
        ("Homework 30 (1),homework_03 (2)", None, "homework_03 (2)"),
        ("HW3 (1),Final Score", None, "HW3 (1)"),
        ("Homework 3 (1),Homework 3 (2)", "2", "Homework 3 (2)"),
        ("Homework 3 (1),Lab (2)", "lab", "Lab (2)"),
    ],
)
def test_the_column_is_found_by_its_title_or_as_asked(tmp_path, headings, column, found):
    export = f"Student,ID,Section,{headings}\nA,11,,,\n"
    called = Called(tmp_path, FILES, gradebook=export, column=column)
    assert called.roll.origin.export.heading == found


@pytest.mark.parametrize(
    ("export", "words"),
    [
        ("Student,ID,Section,Homework 3 (1),Homework 3 (2)\nA,11", "several columns called"),
        ("Student,ID,Section,Homework 2 (1)\nA,11", "no column called 'Homework 3'"),
        ("Student,ID,Section,HW (1)\nPoints\xa0Possible,,,five\nA,11", "maximum of 'HW' is 'five'"),
        ("Student,ID,Section\nA,11", "no column for marks"),
        ("Username,Homework 3 [Total Pts: 5 Percentage] |1\na", "points would be misread"),
    ],
)
def test_a_doubtful_column_is_refused_before_grading(tmp_path, export, words):
    with pytest.raises(UsageError, match=words):
        Called(tmp_path, FILES, gradebook=export)


def test_without_an_export_the_least_file_that_imports_is_written(tmp_path):
    def uploaded(lms, **tables):
        return Uploaded(Called(tmp_path, CLASSES[lms][0], **tables))

    canvas = "Student,ID,Section,Homework 3\r\néxamplealpha,11,,4.5\r\n"
    assert uploaded("Canvas").files["canvas.csv"] == canvas.encode()
    assert uploaded("Blackboard").files["blackboard.csv"].endswith(b'\r\n"aex","4.5"\r\n')
    assert "grading worksheet as --gradebook" in uploaded("Moodle").notes
    assert list(uploaded("Brightspace").files) == ["feedback.zip"]
    with_ids = uploaded("Brightspace", roster="Name,OrgDefinedId\nAlpha Éxample,0042")
    assert with_ids.files["brightspace.csv"].endswith(b"Indicator\r\n#0042,,4.5,#\r\n")


def test_a_name_stays_text_in_the_file(tmp_path):
    called = Called(tmp_path, FILES, roster="Name,Canvas ID\n=1+1,11")
    assert b"\r\n'=1+1,11," in Uploaded(called).files["canvas.csv"]


def test_old_uploads_go_and_the_instructor_s_files_stay(tmp_path):
    called = Called(tmp_path, FILES)
    folder = Uploaded(called).out / "upload"
    (folder / "mine.csv").touch()
    Uploaded(called, total=None)
    assert [path.name for path in folder.glob("[!.]*")] == ["mine.csv"]


@needs_linux
def test_one_command_goes_from_the_download_to_the_upload(tmp_path):
    files = {
        "éxamplealpha_LATE_11_91_hw.ipynb": NEEDS_HELPER,
        "éxamplealpha_LATE_11_92_helper-1.py": CAVITY,
        "samplebeta_12_93_hw.ipynb": WRONG,
    }
    times = "Username,Submitted\naex,2027-03-10 09:00\n"
    write_files(tmp_path, {"export.csv": EXPORT.format(""), "times.csv": times})
    config = f"title: Homework 3\n{CONFIG}{POLICY}times: times.csv\n"
    graded = Graded(tmp_path, files, "--gradebook", "export.csv", config=config)
    filled = (graded.out / "upload/export-filled.csv").read_bytes()
    assert filled == EXPORT.format("4.5").replace("EX,,", "EX,2,").encode()
    with zipfile.ZipFile(graded.out / "upload/feedback.zip") as packed:
        page = packed.read("éxamplealpha_LATE_11_92_feedback.html").decode()
    assert "10% is deducted" in page
    assert "Sample" not in page
