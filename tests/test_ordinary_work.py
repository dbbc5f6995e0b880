"""Honest work, as students really hand it in."""

import json
import os

import pytest
from classroom import (
    CAVITY,
    CONFIG,
    SUM,
    WAYS,
    WRONG_CAVITY,
    Graded,
    cavity_that,
    code,
    needs_linux,
    notebook,
    run,
    write_files,
)
from downloads import RIGHT, zipped

STUB = "def cavity(m, v, m_n, v_n):\n    raise NotImplementedError\n"
NEEDS_ONE = CAVITY.replace("1 / (", "ONE / (")


# What happens in the student's process, and so is tried both ways.
RUNNING = {
    "copied_cells": notebook(SUM, CAVITY, SUM, code(CAVITY, id="a"), code("", id="a")),
    "reordered": notebook(
        "@check\n" + NEEDS_ONE,
        "ONE = np.float64(1)",
        SUM,
        "import numpy as np",
        "from checker import check",
    ),
    "annotated_with_missing_names": notebook(CAVITY.replace("(m,", "(m: Tensor,"), SUM),
    "shell_and_magics": notebook(
        "!pip install seaborn\n%pip install torch\n!wget data.invalid/x\n%matplotlib inline",
        "%%bash\nsleep 1000",
        "%timeit sum(range(10**6))\n%load_ext autoreload\n%autoreload 2",
        "\n%%time\nopen('absent.csv')\n" + CAVITY,
        "import google.colab, numpy as np\n"
        + SUM.replace("[*phi1(x), *phi2(x)]", "np.r_[phi1(x), phi2(x)]"),
    ),
    "failing_statement_first": notebook("1 / 0\n" + CAVITY + "undefined()\n" + SUM),
    "syntax_error_in_the_cell": notebook("print('a'\n" + CAVITY + "def other(:\n    pass\n" + SUM),
    "interactive": notebook("input('?')", "exit()", "breakpoint()\nquit(3)\n" + CAVITY, SUM),
    "debugger_left_in": notebook(cavity_that("breakpoint()", "import pdb; pdb.set_trace()"), SUM),
    "three_definitions": notebook(STUB, WRONG_CAVITY, SUM, CAVITY),
    "name_reused_for_a_result": notebook(CAVITY, SUM, "cavity = cavity(0, 1, 0, 2)"),
    "noisy": notebook(
        "import warnings, numpy as np",
        cavity_that("print('x' * 9999, '\\ud800')", "warnings.warn('careful')", "assert np.True_"),
        SUM,
    ),
    "in_place": notebook(
        CAVITY.replace(
            "return v_cav * (m / v - m_n / v_n)",
            "m /= v; m_n /= v_n; m -= m_n; m *= v_cav\n    return m",
        ),
        SUM,
    ),
    "leftover_checks": notebook(
        "import checker\nfrom checker import check",
        "@check\n" + CAVITY,
        SUM,
        "checker.check(sum_features)",
    ),
    "writes_its_own_module": notebook("%%writefile mine.py\n" + CAVITY, "from mine import *", SUM),
    "top_level_await": notebook("import asyncio\nONE = await asyncio.sleep(0, 1)", NEEDS_ONE, SUM),
    "process_pool": notebook(
        "from multiprocessing import Pool\nwith Pool(2) as pool:\n    ONE, = pool.map(abs, [-1])",
        NEEDS_ONE,
        SUM,
    ),
    "scratch_files": notebook(
        "import shutil, tempfile, numpy as np",
        "np.save('a.npy', 1.0)\nshutil.copy2('a.npy', 'b.npy')",
        "with tempfile.TemporaryDirectory():\n    ONE = np.load('b.npy')",
        NEEDS_ONE,
        SUM,
    ),
    "command_inside_a_block": notebook("if True:\n    !pip install x\n    ONE = 1", NEEDS_ONE, SUM),
    "failing_main_block": notebook(
        'if __name__ == "__main__":\n    open("absent")\n    ONE = 1', NEEDS_ONE, SUM
    ),
    "failure_inside_a_block": notebook(
        "import warnings\nwith warnings.catch_warnings():\n    import absent\n    ONE = 1",
        NEEDS_ONE,
        SUM,
    ),
    "name_reused_for_a_function": notebook(CAVITY, SUM, "sum_features = sum_features(abs, abs)"),
    "previous_result": notebook("3 - 2", "ONE = _", NEEDS_ONE, SUM),
    "warnings_as_errors": notebook(
        "import warnings\nwarnings.simplefilter('error')", cavity_that("warnings.warn('x')"), SUM
    ),
    "lists_its_libraries": notebook(
        "ONE = int('numpy' in open('/proc/self/maps').read())", NEEDS_ONE, SUM
    ),
    "plots": notebook(
        "import matplotlib.pyplot as plt",
        "plt.plot([1, 2]); plt.title('$x^2$'); plt.savefig('p.png'); plt.show()",
        "display(plt.gcf())",
        "import os\nONE = int(os.path.getsize('p.png') > 0)",
        NEEDS_ONE,
        SUM,
    ),
}

V3_CELLS = [{"cell_type": "code", "input": part.splitlines(True)} for part in (CAVITY, SUM)]
PLOT = {"output_type": "display_data", "data": {"image/png": "A" * 30_000_000}}
FILES = {
    "damaged_metadata.ipynb": notebook(
        code(CAVITY, metadata=7), code(SUM, outputs=None), None, metadata=[]
    ),
    "unknown_kernel.ipynb": notebook(
        CAVITY, SUM, metadata={"kernelspec": {"name": "conda-env-ml"}}
    ),
    "version_3.ipynb": json.dumps({"nbformat": 3, "worksheets": [{"cells": V3_CELLS}]}),
    "colab.ipynb": notebook(
        code(CAVITY.splitlines(True)), SUM, metadata={"colab": {}}, nbformat_minor=0
    ),
    "byte_order_mark.ipynb": "\ufeff" + RIGHT,
    "crlf.ipynb": notebook(CAVITY.replace("\n", "\r\n"), SUM).replace("\n", "\r\n"),
    "stored_plots.ipynb": notebook(code(CAVITY, outputs=[PLOT]), SUM),
    "capitals.IPYNB": RIGHT,
    "text_suffix.ipynb.txt": RIGHT,
    "script.py": "\ufeff"
    + (CAVITY + SUM + "if __name__ == '__main__':\n    input()\n").replace("\n", "\r\n"),
    "Zoë Ñ 李.ipynb": RIGHT,
    "zipped.zip": zipped(
        {"hw/hw.ipynb": notebook("from mine import *", SUM), "hw/mine.py": CAVITY}
    ),
    "nested/deep/er/hw3 (1).ipynb": RIGHT,
    "nested/deep/er/.ipynb_checkpoints/hw3-checkpoint.ipynb": notebook(WRONG_CAVITY),
    "nested/__MACOSX/._hw3.ipynb": b"\x00\x05\x16\x07",
    "with_helper/hw.ipynb": notebook("from helper import cavity", SUM),
    "with_helper/helper.py": "ONE = float(open('one.txt').read())\n" + NEEDS_ONE,
    "with_helper/one.txt": "1",
    "flat_helper.ipynb": notebook("from constants import ONE", NEEDS_ONE, SUM),
    "constants.py": "ONE = 1  # for cavity",
    "starter_too/starter.ipynb": notebook(STUB),
    "starter_too/mine.ipynb": RIGHT,
    "starter_too/later starter.ipynb": notebook(
        "def cavity(m):\n    pass", "def sum_features(): ..."
    ),
    "with_a_printout.ipynb": RIGHT,
    "with_a_printout.ipynb - Colab.pdf": b"%PDF-1.7",
    "two_versions/final.ipynb": RIGHT,
    "two_versions/older draft.ipynb": notebook(WRONG_CAVITY, SUM),
}
FOUND = sorted({name.split("/")[0].split(".")[0] for name in FILES} - {"constants"})

UNREADABLE = {
    "zero_bytes.ipynb": (b"", "is empty"),
    "truncated.ipynb": (RIGHT[:150], "cut short"),
    "pdf.ipynb": (b"%PDF-1.7\n\xe2\xe3\xcf\xd3", "is a PDF"),
    "html.ipynb": ("<!DOCTYPE html><html></html>", "is a web page"),
    "conflict.ipynb": ('{\n<<<<<<< HEAD\n "cells": []\n=======\n>>>>>>> main\n}', "merge-conflict"),
    "other_json.ipynb": ("[1, 2]", "not a notebook"),
    "bottomless.ipynb": ("[" * 100_000, "nested too deeply"),
    "only_a_pdf.pdf": (b"%PDF-1.7", "No notebook was handed in, only only_a_pdf.pdf"),
    "no_notebook/notes.txt": ("soon", "No notebook was handed in"),
    "bad_zip.zip": (b"PK\x03\x04", "not a zip"),
}
INCOMPLETE = {
    "deleted_cell.ipynb": notebook(SUM),
    "misspelt.ipynb": notebook(CAVITY.replace("def cavity", "def Cavity"), SUM),
    "stub.ipynb": notebook(STUB, SUM),
    "retyped.ipynb": notebook({"cell_type": "markdown", "source": CAVITY}, SUM),
    "needs_the_data.ipynb": notebook(SUM, "ONE = float(open('absent.csv').read())", NEEDS_ONE),
    "broken_definition.ipynb": notebook(CAVITY.replace("):", ")") + SUM),
    "last_is_wrong.ipynb": notebook(CAVITY, SUM, WRONG_CAVITY),
    "README.txt": "not a student",
}


@pytest.fixture(scope="module", params=WAYS)
def ran(request, tmp_path_factory):
    files = {f"{name}.ipynb": content for name, content in RUNNING.items()}
    return Graded(tmp_path_factory.mktemp("ran"), files, *WAYS[request.param])


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    folder = tmp_path_factory.mktemp("found")
    write_files(folder / "class", FILES)
    os.utime(folder / "class/two_versions/older draft.ipynb", (0, 0))
    unreadable = {name: content for name, (content, _) in UNREADABLE.items()}
    return Graded(folder, unreadable | INCOMPLETE)


@pytest.mark.parametrize("student", RUNNING)
def test_right_work_earns_full_marks_whatever_surrounds_it(ran, student):
    assert ran.statuses(student) == ["pass", "pass"], ran.messages(student) + ran.notes(student)


def test_the_report_names_each_cell_that_failed_and_why(ran):
    notes = ran.notes("shell_and_magics")
    assert "cell 1, line 1 (`!pip install seaborn`): shell commands are not run" in notes
    assert "cell 4, line 3 (`open('absent.csv')`): FileNotFoundError" in notes
    assert "No module named 'google'" in notes
    assert "matplotlib" not in notes
    assert "absent.csv" in ran.page("shell_and_magics")


def test_the_report_says_which_definition_counts(ran):
    assert "cavity is defined 3 times. The last, in cell 4, counts." in ran.notes(
        "three_definitions"
    )


@pytest.mark.parametrize("student", FOUND)
def test_the_notebook_is_found_and_read(found, student):
    assert found.statuses(student) == ["pass", "pass"], found.notes(student)


def test_the_report_says_which_file_was_used_and_why(found):
    assert (
        "mine.ipynb was graded, not later starter.ipynb, starter.ipynb: it attempts the most"
        in found.notes("starter_too")
    )
    assert not found.students["starter_too"]["needs_attention"]
    assert "final.ipynb was graded, not older draft.ipynb: it was saved last" in found.notes(
        "two_versions"
    )
    assert found.students["two_versions"]["needs_attention"]


@pytest.mark.parametrize("file", UNREADABLE)
def test_an_unreadable_file_is_listed_with_its_cause(found, file):
    student, cause = file.split("/")[0].split(".")[0], UNREADABLE[file][1]
    assert found.statuses(student) == ["unreadable", "unreadable"]
    assert found.students[student]["needs_attention"]
    assert cause in found.messages(student)
    assert cause in found.process.stdout
    assert cause in (found.out / "grades.csv").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("student", "status", "words"),
    [
        ("deleted_cell", "missing", "No function called cavity"),
        ("misspelt", "missing", "Is Cavity meant to have that name?"),
        ("stub", "missing", "Not attempted"),
        ("retyped", "missing", "cell 1, which is not a code cell"),
        ("needs_the_data", "error", "name 'ONE' is not defined (cell 3, line 2"),
        ("broken_definition", "error", "SyntaxError"),
        ("last_is_wrong", "wrong", "Adding the precisions"),
    ],
)
def test_only_the_part_that_is_affected_is_lost(found, student, status, words):
    assert found.statuses(student) == [status, "pass"]
    assert words in found.messages(student)
    assert found.students[student]["total"] == 2


def test_files_that_are_no_students_are_named(found):
    assert {"README", "constants"}.isdisjoint(found.students)
    assert "README.txt is not a submission" in found.process.stdout
    assert "constants.py is imported by a notebook" in found.process.stdout


@needs_linux
def test_odd_names_stay_apart_and_doubtful_layouts_are_pointed_out(tmp_path):
    names = [".dot", "cy", "cy (1)", os.fsdecode(b"Ren\xe8"), os.fsdecode(b"Ren\xe9")]
    earlier_output = {"graded/seed.txt": "0", "graded/results.json": "{}"}
    graded = Graded(tmp_path, {f"{name}.ipynb": RIGHT for name in names} | earlier_output)
    assert [entry["total"] for entry in graded.students.values()] == [5] * len(names)
    assert "cy (1) and cy are graded as two students" in graded.process.stdout
    wrapped = Graded(tmp_path / "wrapped", {"hw3/a.ipynb": RIGHT, "hw3/b.ipynb": RIGHT})
    assert "If hw3 holds the whole class" in wrapped.process.stdout


@needs_linux
@pytest.mark.parametrize(
    ("files", "students"),
    [
        (["hw3/a.ipynb", "hw3/b.ipynb", "README.txt"], ["a", "b"]),
        (["a/hw.ipynb", "b/hw.ipynb"], ["a", "b"]),
        (["a/hw.ipynb"], ["a"]),
    ],
)
def test_a_class_zip_may_wrap_the_class_in_a_folder(tmp_path, files, students):
    write_files(tmp_path, {"class.zip": zipped(dict.fromkeys(files, RIGHT)), "grading.yml": CONFIG})
    results = json.loads(run("grade", "class.zip", "--json", cwd=tmp_path).stdout)
    assert [entry["student"] for entry in results["students"]] == students
