"""Zips and file names that once stopped a class, or cost their owner or a classmate marks."""

import io
import os
import zipfile

import pytest
from classroom import CAVITY, CONFIG, SUM, Graded, needs_linux, notebook, write_files

from benchmarks.capped import capped
from checker.grading import fingerprints
from checker.grading.config.assignment import read_assignment
from checker.grading.intake.archives import Room, unpack
from checker.grading.intake.roll import HandIn, Roll, Sheets, call_roll
from checker.grading.intake.submission import open_submission

pytestmark = needs_linux

RIGHT = notebook(CAVITY, SUM)
MOODLE = "Ada_7_assignsubmission_file_"


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def opened(folder):
    """The notebook that counts for each student, and the notes."""
    write_files(folder, {"grading.yml": CONFIG})
    assignment = read_assignment(folder / "grading.yml")

    def work():
        roll = call_roll(folder / "class", assignment, Sheets(), [], folder / "spare")
        for number, hand_in in enumerate(roll.hand_ins):
            fingerprints.of_hand_in(hand_in, roll)
            found = open_submission(hand_in, roll, ["cavity"], folder / str(number))
            yield found.file, " ".join(hand_in.notes + found.notes)

    return capped(lambda: [*work()])


def test_names_in_no_encoding_reach_the_gradebook_however_long(tmp_path):
    files = {
        f"{MOODLE}/{name}": content
        for name, content in {
            "d\udce9p\udcf4t/r\udce9ponse.pdf": "%PDF",
            "\udce9" * 200 + ".ipynb": RIGHT,
            "\u0958" * 80 + ".csv": "It is twice as long once normalised.",
        }.items()
    }
    config = CONFIG + "manual: {essay: {points: 0, file: essay.pdf}}"
    assert Graded(tmp_path, files, config=config).students["Ada_7"]["total"] == 5


def test_a_pipe_and_a_broken_link_are_not_opened(tmp_path):
    write_files(tmp_path / "class", {f"{MOODLE}/a.ipynb": RIGHT, f"{MOODLE}notes.txt": ""})
    (tmp_path / "class" / MOODLE / "notes.txt").symlink_to("absent")
    os.mkfifo(tmp_path / "class/bob.zip")
    (ada, notes), (bob, _) = opened(tmp_path)
    assert (ada, bob) == ("a.ipynb", "")
    assert "two files called notes.txt" in notes


def test_a_pipe_in_a_plain_folder_is_not_taken_for_a_download(tmp_path):
    write_files(tmp_path / "class", {"ada.ipynb": RIGHT})
    os.mkfifo(tmp_path / "class/bob.zip")
    assert [file for file, _ in opened(tmp_path)] == ["ada.ipynb", ""]


def test_a_name_that_only_a_zip_can_hold_is_not_matched_against_every_lms(tmp_path):
    write_files(tmp_path / "class", {"ada.zip": zipped({"a_" * 30_000: "", "a.ipynb": RIGHT})})
    assert opened(tmp_path)[0][0] == "a.ipynb"


@pytest.mark.parametrize("student", ["ada", MOODLE])
def test_folders_deeper_than_python_can_recurse_are_left_out(tmp_path, student):
    write_files(folder := tmp_path / "class" / student, {"a.ipynb": RIGHT})
    chain = [folder / ("d/" * depth) for depth in range(1, 1200)]
    for inner in chain:
        inner.mkdir()
    try:
        ((file, notes),) = opened(tmp_path)
    finally:
        for inner in reversed(chain):
            inner.rmdir()
    assert file == "a.ipynb"
    assert "too deep" in notes


def test_a_notebook_that_sorts_after_very_many_files_is_fingerprinted(tmp_path, monkeypatch):
    monkeypatch.setattr(fingerprints, "_MAX_FILES", 2)
    found = set()
    for content in ("before", "after"):
        write_files(tmp_path, {"data/1": "", "data/2": "", "data/3": "", "src/a.ipynb": content})
        found.add(fingerprints.of_hand_in(HandIn("a", [tmp_path]), Roll()))
    assert len(found) == 2


def test_one_students_bulk_in_a_class_zip_displaces_nobody(tmp_path):
    write_files(tmp_path, {"a.zip": zipped({"ada/bulk": bytes(950), "bob.ipynb": bytes(100)})})
    (refusal,) = unpack(tmp_path / "a.zip", tmp_path / "out", Room(size=1000))
    assert refusal.target == tmp_path / "out/ada/bulk"


def test_the_folders_that_names_imply_are_counted(tmp_path):
    write_files(tmp_path, {"a.zip": zipped({f"{n}/{'d/' * 9}a": "" for n in range(10)})})
    refusals = unpack(tmp_path / "a.zip", tmp_path / "out", Room(folders=25))
    assert len([path for path in (tmp_path / "out").rglob("*") if path.is_dir()]) == 20
    assert ["too many folders" in refusal.sentence for refusal in refusals] == [True] * 8
