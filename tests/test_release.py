"""`init` and `release`, as an instructor and then a student use them."""

import json
import re
import shutil
import subprocess
import sys
import zipfile
from importlib import metadata
from pathlib import Path

import nbformat
import pytest
import yaml
from classroom import CAVITY, Graded, needs_linux, run, write_files

from checker.errors import UsageError
from checker.grading.config.assignment import read_assignment
from checker.handout.new_course import write_course
from checker.handout.release import release
from checker.model.course import BUNDLED

DOCS = Path(__file__).parents[1] / "docs"
WHEEL = "exercise_checker-0.1.0-py3-none-any.whl"
VARIANCE = "def gaussian_variance(m1, m2):\n    return m2 - m1**2"
SHRUNK = "def shrunk_mean(y, alpha, beta):\n    return y / (1 + alpha / beta)"


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text("utf-8"), re.S)


def released(folder, config=None, out="handout"):
    if config:
        write_files(folder, {"grading.yml": config})
    return release(read_assignment(folder / "grading.yml"), folder / out)


def sources(notebook, kind):
    return [cell.source for cell in nbformat.read(notebook, 4).cells if cell.cell_type == kind]


def answered(notebook, *answers):
    book = nbformat.read(notebook, 4)
    for answer in answers:
        (cell,) = (cell for cell in book.cells if f"\n{answer.split('(')[0]}(" in cell.source)
        cell.source = f"@check\n{answer}"
    return nbformat.writes(book)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def course(tmp_path):
    write_course(tmp_path)
    return tmp_path


@needs_linux
def test_the_docs_lead_from_a_new_exercise_to_its_marks(tmp_path):
    assert run("init", "my course", cwd=tmp_path).returncode == 0
    course = tmp_path / "my course"
    exercise, reference = blocks("authors.md", "python")[:2]
    config = blocks("handouts.md", "yaml")[0]
    written = {"exercises/hw/variance.py": exercise, "reference/hw/variance.py": reference}
    write_files(course, written | {"grading.yml": config})
    verified = json.loads(run("verify", "--json", "--workers", "1", cwd=course).stdout)["exercises"]
    assert [(e["id"], e["ok"]) for e in verified] == [("hw-shrinkage", True), ("hw-variance", True)]

    report = json.loads(run("release", "--json", cwd=course).stdout)
    assert (report["public_solutions"], report["unchecked"]) == (["prml-10.38"], {})
    desk = shutil.copytree(course / "handout", tmp_path / "a desk")
    notebook = desk / "homework-1.ipynb"
    work = answered(notebook, VARIANCE, SHRUNK.replace("alpha / beta", "beta / alpha"), CAVITY)
    write_files(desk, {"mine.ipynb": work})
    own_check = json.loads(run("check", "mine.ipynb", "--json", cwd=desk).stdout)
    assert "no solutions" in run("show", "hw-variance", "--solution", cwd=desk).stderr

    # The whole handout comes back, the untouched notebook too.
    whole = Path(shutil.make_archive(tmp_path / "ada", "zip", desk)).read_bytes()
    graded = Graded(course, {"ada.zip": whole, "bo.ipynb": work}, config=config)
    expected = {"shrunk_mean": "wrong", "gaussian_variance": "pass", "cavity": "pass"}
    for result in (own_check, *graded.students.values()):
        statuses = {part["part"]: part["status"] for part in result["parts"]}
        assert statuses.items() >= expected.items()
    assert (own_check["notes"], graded.notes("bo"), graded.students["ada"]["total"]) == ([], "", 7)


def test_no_solution_and_no_seed_is_handed_out(course):
    released(course)
    files = [*contents(course / "handout").values()]
    with zipfile.ZipFile(course / "handout" / WHEEL) as wheel:
        files += map(wheel.read, wheel.namelist())
    seed = (course / "grading.seed").read_text().strip()
    secrets = [seed, str(int(seed, 16)), "beta * y / (alpha + beta)", "log_normal(m, y, 1 / beta)"]
    assert secrets[2] in (course / "reference/hw/shrinkage.py").read_text()
    assert not [secret for secret in secrets for file in files if secret.encode() in file]


def test_the_notebook_holds_what_is_assigned(tmp_path):
    write_files(tmp_path, {"data/x.csv": "1\n"})
    handout = released(
        tmp_path,
        "title: 'Week 3: Gaußians/EP'\ndue: 2030-03-01 17:00 Europe/Berlin\ndata: [data]\n"
        "exercises:\n  mml-6.10: {gaussian_product: {z: 1, c: 2, C: 3}}\n"
        "bonus:\n  prml-10.38: {cavity: 1}\nmanual:\n  why: {points: 4, prompt: Say why.}\n",
    )
    notebook = tmp_path / "handout" / handout.notebook
    assert handout.notebook == "week-3-gaussians-ep.ipynb"
    nbformat.validate(nbformat.read(notebook, 4))
    text, code = (sources(notebook, kind) for kind in ("markdown", "code"))
    assert re.search(r"10 points, and 1 bonus point\. \*\*Due\*\* Friday .*2030.* 17:00", text[0])
    assert "### `gaussian_product`\n\n6 points: 1 for `z`, 2 for `c`, 3 for `C`." in text
    assert any(cell.startswith("## why\n") and "Say why." in cell for cell in text)
    assert re.findall(r"@check\ndef (\w+)", "\n".join(code)) == ["gaussian_product", "cavity"]
    assert (tmp_path / "handout/data/x.csv").read_text() == "1\n"


def test_starter_code_stands_alone_and_holds_no_graded_answer(tmp_path):
    config = "exercises:\n  hw-hcrf: {hcrf_objective: 1}\nstarter: [hcrf_log_partition]\n"
    notebook = tmp_path / "handout" / released(tmp_path, config).notebook
    (given,) = (cell for cell in sources(notebook, "code") if "def hcrf_log_partition" in cell)
    use = "print(hcrf_log_partition(np.zeros(10), 0, np.ones((3, 1)), 2, 1)[0] / np.log(2))"
    done = subprocess.run([sys.executable, "-I", "-c", f"{given}\n{use}"], capture_output=True)
    # With no weights, each of the 2³ paths counts 1.
    assert float(done.stdout) == pytest.approx(3)
    assert "loss_and_gradient" not in given


def test_starter_code_calls_the_students_own_graded_part(course):
    added = {
        "exercises": '\n@part\ndef shrunk_gap(y: Observation) -> float:\n    """y less it."""\n',
        "reference": "\nfrom exercises.hw.shrinkage import shrunk_gap\n"
        "@shrunk_gap.solution\ndef gap(y):\n    return y - solve(y, 1, 3)\n",
    }
    for side, text in added.items():
        with (course / side / "hw/shrinkage.py").open("a") as file:
            file.write(text)
    config = "exercises:\n  hw-shrinkage: {shrunk_mean: 1}\nstarter: shrunk_gap\n"
    code = "\n".join(sources(course / "handout" / released(course, config).notebook, "code"))
    assert "return y - shrunk_mean(y, 1, 3)" in code
    assert "alpha + beta" not in code


def test_a_contest_is_handed_out_from_the_class_seed(tmp_path):
    from checker.grading.contests import handout_files
    from checker.grading.seed import read_seed

    released(tmp_path, "exercises:\n  hw-hcrf-contest: {gestures_3: 1}\n")
    exercise = read_assignment(tmp_path / "grading.yml").library.exercise("hw-hcrf-contest")
    expected = handout_files(exercise, read_seed(tmp_path / "grading.seed"))["gestures_3_test.npz"]
    assert (tmp_path / "handout/gestures_3_test.npz").read_bytes() == expected


def test_releasing_again_replaces_only_its_own_untouched_files(course):
    write_files(course, {"handout/notes.txt": "mine"})
    released(course)
    first = contents(course / "handout")
    released(course)
    assert contents(course / "handout") == first

    released(course, "title: Two\nexercises:\n  hw-shrinkage: 1\n")
    names = {path.name for path in contents(course / "handout")}
    assert names == {"notes.txt", "two.ipynb", "two.checker-pack", WHEEL, ".handout.json"}

    write_files(course, {"handout/two.ipynb": "my edits"})
    edited = contents(course / "handout")
    with pytest.raises(UsageError, match=r"two\.ipynb .* may hold someone's work"):
        released(course, "title: Two\nexercises:\n  prml-6.7: 1\n")
    assert contents(course / "handout") == edited


@pytest.mark.parametrize("out", [".", "..", "reference/out"])
def test_a_handout_cannot_lie_round_the_secrets_or_among_them(course, out):
    with pytest.raises(UsageError, match="Choose another --out"):
        released(course, out=out)


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("return beta * y /", "return alpha * y /", "not fit to hand out. The verifier"),
        ("return beta * y /", "return gamma * y /", r"shrinkage.py:\d+: NameError"),
        ("shrunk_mean", "cavity", "Two parts are called cavity"),
    ],
)
def test_an_unfit_exercise_is_refused(course, old, new, complaint):
    for file in course.glob("*/hw/shrinkage.py"):
        file.write_text(file.read_text().replace(old, new))
    with pytest.raises(UsageError, match=complaint):
        released(course)
    assert not (course / "handout").exists()


def test_init_overwrites_nothing_and_its_workflow_finds_the_wheel(tmp_path):
    write_files(tmp_path, {".gitignore": "mine"})
    write_course(tmp_path)
    assert {"mine", "*.seed", "/graded/"} <= set((tmp_path / ".gitignore").read_text().split())
    workflow = yaml.safe_load((tmp_path / ".github/workflows/course.yml").read_text())
    install = next(step["run"] for step in workflow["jobs"]["verify"]["steps"] if "run" in step)
    assert [path.name for path in tmp_path.glob(install.split()[-1])] == [WHEEL]
    before = contents(tmp_path)
    with pytest.raises(UsageError, match="exists already"):
        write_course(tmp_path)
    assert contents(tmp_path) == before


class Installed:
    def __init__(self, version, generator="hatchling"):
        self.version, self.read_text = version, lambda _: f"Generator: {generator}"


@pytest.mark.parametrize(
    ("ours", "commands"),
    [
        (None, ["install"]),
        (Installed("0.0.1"), ["install"]),
        (Installed("0.1.0"), []),
        (Installed("0.1.0", "checker (000000000000)"), ["uninstall", "install"]),
    ],
)
def test_the_set_up_cell_installs_only_when_it_must(course, monkeypatch, ours, commands):
    cell = sources(course / "handout" / released(course).notebook, "code")[0]
    present, ran = {"exercise-checker": ours, "numpy": Installed("1.26.4")}, []

    def pip(command, **_):
        ran.append(command[3:])
        return subprocess.CompletedProcess(command, 0)

    monkeypatch.setattr(metadata, "distributions", lambda name: filter(None, [present.get(name)]))
    monkeypatch.setattr(subprocess, "run", pip)
    monkeypatch.delitem(sys.modules, "checker")
    monkeypatch.chdir(course)
    with pytest.raises(FileNotFoundError, match="Put the handout's files there"):
        exec(cell, {})
    monkeypatch.chdir(course / "handout")
    exec(cell, {})
    assert [command[0] for command in ran] == commands
    assert not ran or ran[-1][1:] == [str(Path.cwd() / WHEEL), "numpy==1.26.4"]


@pytest.mark.skipif(not shutil.which("git") or BUNDLED.name == "bundled", reason="needs a checkout")
def test_what_was_added_to_a_clone_stays_out_of_the_wheel(tmp_path, course):
    def git(folder, *arguments):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
        subprocess.run(["git", *identity, *arguments], cwd=folder, check=True, capture_output=True)

    origin, clone = tmp_path / "origin", tmp_path / "clone"
    for name in ("checker", "exercises", "reference"):
        shutil.copytree(BUNDLED / name, origin / name, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(BUNDLED / "pyproject.toml", origin)
    for command in (["init"], ["add", "."], ["commit", "-m", "Ours"], ["clone", ".", clone]):
        git(origin, *command)
    for side in ("exercises", "reference"):
        shutil.copytree(course / side, clone / side, dirs_exist_ok=True)
    for command in (["add", "."], ["commit", "-m", "Mine"]):
        git(clone, *command)
    configs = {"own.yml": "exercises: {hw-shrinkage: 1}", "ours.yml": "exercises: {prml-6.7: 1}"}
    write_files(clone, configs | {"checker/notes.txt": "", "reference/hw/draft.py": ""})

    refused = run("release", "own.yml", cwd=clone)
    assert (refused.returncode, "was added to the bundled course" in refused.stderr) == (2, True)
    assert "solutions are public" in run("release", "--config", "ours.yml", cwd=clone).stdout
    names = zipfile.ZipFile(clone / "handout" / WHEEL).namelist()
    assert "checker/bundled/reference/hw/em.py" in names
    assert not [name for name in names if re.search(r"/shrinkage|/draft|/notes\.txt|\.pyc", name)]
