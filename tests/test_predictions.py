"""Files of predictions, as programs and people write them."""

import io

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from checker.grading.intake.tables import BadTable
from checker.grading.predictions import files_like, read_predictions

LABELS = [3, 1, 2, 2, 1]
ROWS = [*enumerate(LABELS, start=1)]
quick = settings(max_examples=100, derandomize=True, deadline=None)


def read(content, count=5, classes=(1, 2, 3)):
    content = content if isinstance(content, bytes) else content.encode()
    return read_predictions(content, "p.csv", count, classes)


def table(header, row, rows=ROWS):
    return header + "".join(row.format(i=i, c=c, i0=i - 1, c0=c - 1) + "\n" for i, c in rows)


def by_numpy(array, **options):
    np.savetxt(text := io.StringIO(), array, **options)
    return text.getvalue()


def by_excel():
    book, saved = Workbook(), io.BytesIO()
    for row in [("ID", "Class"), *ROWS]:
        book.active.append(row)
    book.save(saved)
    return saved.getvalue()


PLAIN = table("ID, Class\n", "{i}, {c}")
SPELLINGS = {
    "the sheet's example": PLAIN,
    "the sheet's other header": table("ImgId,Prediction\n", "{i},{c}"),
    "no header": table("", "{i},{c}"),
    "other headings": table("Number,Gesture\n", "{i},{c}"),
    "one other heading": table("sequence,class\n", "{i},{c}"),
    "swapped": table("class,id\n", "{c},{i}"),
    "swapped, with one other heading": table("gesture,id\n", "{c},{i}"),
    "backwards": table("ID,Class\n", "{i},{c}", ROWS[::-1]),
    "more columns": table("ID,confidence,Class\n", "{i},0.9,{c}"),
    "Windows": PLAIN.replace("\n", "\r\n").encode("utf-8-sig"),
    "PowerShell": PLAIN.encode("utf-16"),
    "German Excel": table("ID;Class\n", "{i};{c},0") + ";\n;\n",
    "workbook": by_excel(),
    "numpy": by_numpy(ROWS),
    "numpy with a header": by_numpy(ROWS, header="ID, Class"),
    "numpy with a header and no delimiter": by_numpy(ROWS, header="ID,Class", fmt="%d"),
    "numpy with commas": by_numpy(ROWS, header="ID,Class", delimiter=","),
    "pandas": table(",ID,Class\n", "{i0},{i},{c}.0"),
    "pandas without names": table(",0,1\n", "{i0},{i},{c}"),
    "pandas without names or index": table("0,1\n", "{i},{c}"),
    "pandas without a header": table("", "{i0},{i},{c}"),
    "R": table('"","ID","Class"\n', '"{i}",{i},{c}'),
    "MATLAB's table": table("Var1,Var2\n", "{i},{c}"),
    "MATLAB's save -ascii": table("", "   {i}.0000000e+00   {c}.0000000e+00"),
    "MATLAB's rows": "1,2,3,4,5\n3,1,2,2,1\n",
}
ASSUMED = {
    "classes from 0": (table("ID,Class\n", "{i},{c0}"), "classes count from 0"),
    "ids from 0": (table("ID,Class\n", "{i0},{c}"), "ids count from 0"),
    "a pandas series": (table(",0\n", "{i0},{c}"), "ids count from 0"),
    "a pandas index": (table(",Class\n", "{i0},{c}"), "ids count from 0"),
    "classes alone": (table("", "{c}"), "no ids"),
    "classes under a heading": (table("Prediction\n", "{c}"), "no ids"),
    "classes from 0 alone": (table("", "{c0}"), "classes count from 0"),
    "one row": ("3,1,2,2,1", "no ids"),
}
REFUSED = {
    "empty": ("", "is empty"),
    "only a header": ("ID,Class\n", "no predictions"),
    "missing": (PLAIN.replace("2, 1\n", ""), "Missing ids: 2\\."),
    "repeated": (PLAIN + "4, 2\n", "Repeated ids: 4\\."),
    "unknown": (PLAIN + "9, 2\nx, 1\n", "Unknown ids: 9, x\\."),
    "a blank id": (PLAIN.replace("2, 1", ", 1"), "Missing ids: 2. Unknown ids: a blank on line 3"),
    "a blank class": (PLAIN.replace("2, 1", "2,"), r"a blank \(line 3\)"),
    "probabilities": (PLAIN.replace("2, 1", "2, 0.8"), r"0.8 \(line 3\). The classes are 1, 2, 3"),
    "both 0 and the last class": (PLAIN.replace("2, 1", "2, 0"), r"Unknown classes: 0 \(line 3"),
    "too few classes alone": ("3\n1\n", "no column of ids, and 2 rows for 5"),
    "ids alone": (table("ID\n", "{i}"), "no column of classes"),
    "ids alone, without a header": (table("", "{i},"), "no column of classes"),
    "a score for each class": (table("", "{i},0.2,0.3,0.5"), "4 columns"),
    "a huge number": (PLAIN.replace("2, 1", "1e999, 1e300"), "Missing ids: 2"),
    "a PDF": (b"%PDF-1.4", "is a PDF"),
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_every_spelling_reads_alike(name):
    found = read(SPELLINGS[name])
    assert (found.labels, found.notes) == (LABELS, [])


@pytest.mark.parametrize("name", ASSUMED)
def test_what_is_assumed_is_said(name):
    content, words = ASSUMED[name]
    assert read(content).labels == LABELS
    assert words in " ".join(read(content).notes)


@pytest.mark.parametrize("name", REFUSED)
def test_a_faulty_file_is_refused_with_the_cause(name):
    content, words = REFUSED[name]
    with pytest.raises(BadTable, match=words):
        read(content)


@pytest.mark.parametrize("content", ["ID,Class\n2,SIDE KICK\n1,wave\n", "Wave\nside kick\n"])
def test_classes_may_be_words(content):
    assert read(content, 2, ["Wave", "side kick"]).labels == ["Wave", "side kick"]


def test_classes_that_do_count_from_zero_are_left_alone():
    assert read(table("", "{i},{c0}"), classes=[0, 1, 2]).labels == [2, 0, 1, 1, 0]


@quick
@given(
    st.lists(st.integers(1, 12), min_size=3, max_size=30),
    st.randoms(),
    st.sampled_from([",", ", ", ";", "\t", " "]),
    st.sampled_from(["{}", "{}.0", "{:.18e}", "{:03}"]),
    st.sampled_from([(), ("ID", "Class"), ("ImgId", "Prediction"), ("a", "b")]),
)
def test_any_complete_file_gives_its_labels(labels, random, separator, number, header):
    rows = [[*map(number.format, row)] for row in enumerate(labels, start=1)]
    random.shuffle(rows)
    content = "\n".join(map(separator.join, [header, *rows]))
    assert read(content, len(labels), range(1, 13)).labels == labels


@quick
@given(st.lists(st.integers(1, 8), min_size=1, max_size=9))
def test_every_faulty_id_is_named(ids):
    ids = [*ids, 1, 1]
    with pytest.raises(BadTable) as refusal:
        read(table("ID,Class\n", "{i},{c}", [(i, 1) for i in ids]))
    named = dict(part.split(" ids: ") for part in str(refusal.value).split(". ") if ":" in part)
    named = {kind: {*map(int, text.split(", "))} for kind, text in named.items()}
    assert named.get("Missing", set()) == {1, 2, 3, 4, 5} - {*ids}
    assert named.get("Unknown", set()) == {*ids} - {1, 2, 3, 4, 5}
    assert named["Repeated"] == {i for i in ids if ids.count(i) > 1 and i <= 5}


@quick
@given(st.lists(st.sampled_from([*'012 ,;\n\n\t".e-', "ID", "Class", "nan"]), max_size=25))
def test_any_text_is_read_whole_or_refused(pieces):
    try:
        labels = read("".join(pieces), 2, [1, 2]).labels
    except BadTable as refusal:
        assert str(refusal).startswith("p.csv")
    else:
        assert len(labels) == 2
        assert {*labels} <= {1, 2}


@pytest.mark.parametrize(
    "name",
    [
        "1_A_B/out/predtestlabels_3CLASSES.CSV",
        "predTestLabels 3classes.csv",
        "predTestLabels_3classes (1).csv",
        "predTestLabels_3classes.csv.txt",
        "predTestLabels_3classes.xlsx",
        "0042_predTestLabels_3_classes-2.csv",
    ],
)
def test_a_file_is_found_under_a_name_like_its_own(name):
    others = ["predTestLabels_20classes.csv", "predTestLabels_3classes.py", "gestures_3_sample.csv"]
    assert files_like("predTestLabels_3classes.csv", [*others, name]) == [name]


def test_the_exact_name_nearest_the_top_comes_first():
    ranked = ["a/p_1.csv", "a/old/p_1.csv", "p_1 (2).csv", "p_1 (1).csv"]
    assert files_like("p_1.csv", sorted([*ranked, "p_10.csv"])) == ranked
