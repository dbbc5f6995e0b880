"""The ready homework, from its handout to its leaderboard."""

import csv
import json
import shutil
from contextlib import chdir

from classroom import code, needs_linux, run
from hcrf_class import ANSWERS, ASSIGNMENT, CONTEST, THREE, write_zip

from checker.grading.config.assignment import read_assignment
from checker.grading.config.scheme import total_of

# As the sheet intends: one sequence and one class at a time, through the starter code.
ON_THE_STARTER_CODE = """
from scipy.optimize import minimize

def hcrf_objective(w, sequences, labels, k, m, lam):
    L, grad = lam / 2 * w @ w, lam * w
    for X, label in zip(sequences, labels):
        log_Z, slopes = map(np.array, zip(*(hcrf_log_partition(w, y, X, k, m) for y in range(m))))
        log_P = log_Z - np.logaddexp.reduce(log_Z)
        L -= log_P[label] / len(labels)
        grad = grad - (slopes[label] - np.exp(log_P) @ slopes) / len(labels)
    return L, grad

def hcrf_predict(w, sequences, k, m):
    alphas = (hcrf_forward_backward(w, X, k, m)[0] for X in sequences)
    return [np.logaddexp.reduce(alpha[:, -1], axis=1).argmax() for alpha in alphas]
"""


def students_of(process):
    assert process.returncode == 0, process.stderr
    return {entry["student"][-1]: entry for entry in json.loads(process.stdout)["students"]}


def message(student, part):
    return next(entry["message"] for entry in student["parts"] if entry["part"] == part)


def ranks(out):
    rows = csv.DictReader((out / "leaderboard.csv").read_text(encoding="utf-8").splitlines())
    return [(row["contest"], row["student"][-1], row["rank"]) for row in rows if row["rank"]]


def test_the_points_are_the_sheets():
    items = read_assignment(ASSIGNMENT / "grading.yml").scheme.items

    def points(start, is_bonus=False):
        chosen = (item for item in items if item.is_bonus == is_bonus)
        return total_of(item.points for item in chosen if item.exercise.startswith(start))

    assert [*map(points, ("hw-em", "hw-tied-hmm", "hw-hcrf", ""))] == [30, 25, 45, 100]
    assert points("", is_bonus=True) == 20


def test_the_sample_class_is_graded_as_the_docs_say(tmp_path):
    students = students_of(run("demo", "hcrf", "--out", tmp_path, "--json"))
    totals = {letter: student["total"] for letter, student in students.items()}
    assert totals == dict(zip("ABCDEFGH", [120, 110, 104, 110, 85, 90, 90, 90], strict=True))
    assert ranks(tmp_path) == [
        *(("gestures_3", *pair) for pair in ("A1", "B2", "C2", "D4")),
        *(("gestures_20", *pair) for pair in ("A1", "D2")),
    ]
    assert "full marks for hcrf_objective" in message(students["E"], "gestures_3_rank")
    faults = "Missing ids: 17, 600. Repeated ids: 16. Unknown ids: 6000."
    assert faults in message(students["F"], "gestures_3")
    assert [letter for letter, student in students.items() if student["needs_attention"]] == ["F"]


@needs_linux
def test_a_student_who_works_from_the_handout_wins(tmp_path):
    for name in ("grading.yml", "skeleton_viewer.py"):
        shutil.copy(ASSIGNMENT / name, tmp_path)
    (tmp_path / "grading.seed").write_text("0" * 32)
    assert (released := run("release", cwd=tmp_path)).returncode == 0, released.stderr
    handout = tmp_path / "handout"
    (path,) = handout.glob("*.ipynb")
    book = json.loads(path.read_text(encoding="utf-8"))
    sources = ("".join(cell["source"]) for cell in book["cells"] if cell["cell_type"] == "code")
    given = "\n".join(source for source in sources if "def hcrf_" in source and source[0] != "@")
    cells = [ANSWERS, given, ON_THE_STARTER_CODE, CONTEST, "enter(3, 4, 60, 25)"]
    with chdir(handout):
        exec("\n".join(cells), {})
    # Were the data there in grading, this would stand for hours of training.
    cells.append("if len(np.load('gestures_20_train.npz')): del hcrf_objective")
    book["cells"] += map(code, ["from skeleton_viewer import draw_recording", *cells])
    path.write_text(json.dumps(book))
    everything = {file.name: file.read_bytes() for file in handout.iterdir()}
    write_zip(tmp_path / "class", "1_Student_A", everything)
    write_zip(tmp_path / "class", "2_Student_B", {"hw.m": "% MATLAB", THREE: everything[THREE]})

    students = students_of(run("grade", "class", "--json", cwd=tmp_path))
    assert (students["A"]["total"], students["B"]["total"]) == (110, 10)
    assert "Error" not in " ".join(students["A"]["notes"])
    assert ranks(tmp_path / "graded") == [("gestures_3", "A", "1")]
