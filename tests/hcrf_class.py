"""Builds the sample class of assignments/hcrf. To write it again: `python tests/hcrf_class.py`.

Each student's predictions come from running their own notebook on the contest's files.
"""

import contextlib
import io
import tempfile
import zipfile
from dataclasses import dataclass
from pathlib import Path

from bundled import LIBRARY
from classroom import notebook, write_files

from checker.grading.contests import handout_files
from checker.grading.seed import read_seed

ASSIGNMENT = Path(__file__).resolve().parents[1] / "assignments" / "hcrf"
ANSWERS = (Path(__file__).with_name("answers") / "homework.py").read_text(encoding="utf-8")
THREE = "predTestLabels_3classes.csv"

CONTEST = """\
def load(name):
    data = np.load(name)
    recordings = np.split(data["X"], np.cumsum(data["lengths"])[:-1])
    return [np.c_[4 * X.reshape(len(X), -1), np.ones(len(X))] for X in recordings], data


def enter(m, k, examples, iterations):
    (sequences, train), (test_sequences, test) = (
        load(f"gestures_{m}_{role}.npz") for role in ("train", "test")
    )
    start = np.random.default_rng(0).normal(0, 0.02, k * (40 + m + (k + 1) * m))
    task = (sequences[:examples], train["labels"][:examples] - 1, k, m, 0.001)
    options = {"maxiter": iterations}
    w = minimize(hcrf_objective, start, task, "L-BFGS-B", jac=True, options=options).x
    rows = np.c_[test["ids"], np.add(hcrf_predict(w, test_sequences, k, m), 1)]
    np.savetxt(f"predTestLabels_{m}classes.csv", rows, "%d", ", ", header="ID, Class", comments="")
"""


@dataclass(frozen=True)
class Student:
    """`runs` hold the arguments of `enter`, and `slip` replaces some text of the right answers."""

    runs: tuple[tuple[int, int, int, int], ...]
    slip: tuple[str, str] = ("", "")

    def files(self, data):
        assert self.slip[0] in ANSWERS
        cells = [ANSWERS.replace(*self.slip), CONTEST, *(f"enter{run}" for run in self.runs)]
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            write_files(folder, data)
            exec("\n".join(cells), {})
            predictions = {path.name: path.read_text() for path in Path().glob("pred*.csv")}
        return {"homework.ipynb": notebook(*cells), "answers.pdf": _pdf(), **predictions}


def _pdf():
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    page, written = Figure(figsize=(8.5, 11)), io.BytesIO()
    page.text(0.1, 0.9, "A placeholder for the student's derivations.", size=16, weight="medium")
    with rc_context({"pdf.use14corefonts": True}):
        page.savefig(written, format="pdf", metadata={"CreationDate": None})
    return written.getvalue()


def sample_class(data):
    """Each student's files, by the letter that stands for their last name."""
    good, fair, weak = (3, 6, 90, 60), (3, 4, 45, 40), (3, 4, 18, 40)
    no_penalty = ("lam / 2 * w @ w, lam * w", "0.0, 0 * w")
    students = {
        "A": Student((good, (20, 8, 300, 40))),
        "B": Student((fair,)),
        "C": Student((fair,), slip=("mu, np.sqrt(variance)", "mu, variance")),
        "D": Student((weak, (20, 6, 150, 25))),
        "E": Student((good,), slip=no_penalty),
        "F": Student((fair,)),
        "G": Student(()),
        "H": Student(()),
    }
    files = {letter: student.files(data) for letter, student in students.items()}
    files["C"][THREE] = files["C"][THREE].replace("ID, Class", "ImgId,Prediction")
    files["F"][THREE] = files["F"][THREE].replace("\n17,", "\n16,").replace("\n600,", "\n6000,")
    files["H"][THREE] = data["gestures_3_sample.csv"]
    return files


def write_zip(folder, name, files):
    folder.mkdir(exist_ok=True)
    with zipfile.ZipFile(folder / f"{name}.zip", "w") as packed:
        for inner, content in sorted(files.items()):
            packed.writestr(zipfile.ZipInfo(f"{name}/{inner}"), content, zipfile.ZIP_DEFLATED)


if __name__ == "__main__":
    seed = read_seed(ASSIGNMENT / "sample.seed")
    everyone = sample_class(handout_files(LIBRARY.exercise("hw-hcrf-contest"), seed))
    for number, (letter, files) in enumerate(everyone.items(), start=1):
        write_zip(ASSIGNMENT / "sample_class", f"{number:09}_Student_{letter}", files)
